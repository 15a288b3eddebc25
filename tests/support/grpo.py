"""The real GRPOTrainer on a tiny random model, whose replies may be scripted."""

import json
from pathlib import Path

import tokenizers
import torch
import transformers
import trl


def make_tokenizer(template="qwen2_5", special=()):
    """A byte a token, with one of the chat templates that TRL ships."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({byte: place for place, byte in enumerate(alphabet)}, []))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = tokenizers.decoders.ByteLevel()
    made = transformers.PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="<|im_end|>", pad_token="<|pad|>")
    made.add_tokens(list(special), special_tokens=True)
    made.chat_template = (Path(trl.__file__).parent / "chat_templates" / f"{template}.jinja").read_text()
    return made


def tiny_model(tokenizer):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=8192, **sizes, **ids)
    return transformers.AutoModelForCausalLM.from_config(config)


def make_trainer(folder, tokenizer, rows, config=(), **sources):
    """By default it takes one step on four completions."""
    defaults = {
        "use_cpu": True,
        "bf16": False,
        "max_steps": 1,
        "per_device_train_batch_size": 4,
        "num_generations": 4,
        "max_completion_length": 1500,
        "max_tool_calling_iterations": 3,
        "gradient_checkpointing": False,
        "report_to": "none",
        "save_strategy": "no",
        "logging_steps": 1,
    }
    arguments = trl.GRPOConfig(output_dir=folder, **defaults | dict(config))
    model = tiny_model(tokenizer)
    return trl.GRPOTrainer(model=model, processing_class=tokenizer, args=arguments, train_dataset=rows, **sources)


def reply_with(trainer, policy):
    """A random model never answers, so `policy` maps a batch's texts to its replies. Returns the texts of each call."""
    tokenizer, seen = trainer.processing_class, []

    def generate(input_ids, **_):
        seen.append([text.replace(tokenizer.pad_token, "") for text in tokenizer.batch_decode(input_ids)])
        texts = [text + tokenizer.eos_token for text in policy(seen[-1])]
        said = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt")["input_ids"]
        return torch.cat([input_ids, said[:, : trainer.max_completion_length]], dim=1)

    trainer.model.generate = generate
    return seen


def follow(trainer, script):
    """`script` holds the replies of each round."""
    rounds = iter(script)
    return reply_with(trainer, lambda _: next(rounds))


def train(folder, tokenizer, rows, script=None, config=(), **sources):
    """Returns the step's log, what the model was given in each round, and whether its weights moved."""
    trainer = make_trainer(folder, tokenizer, rows, config if script else {"max_completion_length": 8}, **sources)
    seen = follow(trainer, script) if script else []
    before = trainer.model.lm_head.weight.clone()
    trainer.train()
    return trainer.state.log_history[0], seen, not torch.equal(before, trainer.model.lm_head.weight)


def write_problems(path, pairs):
    path.write_text(
        "".join(json.dumps({"problem": problem, "answer": str(answer)}) + "\n" for problem, answer in pairs)
    )
    return path
