"""How fast the TRL reward function scores real completions, against TRL's own `accuracy_reward`, by the wall clock.

Both are called in turn on the same batches. A batch of other problems warms them up, and each completion is then scored
once, so that no cache of verdicts could help.

With --trainer, both also get the arguments of a real `GRPOTrainer`. Ours then renders each prompt and reads the tokens.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import gymnasium as gym
import transformers
from trl import GRPOConfig, GRPOTrainer
from trl.rewards import accuracy_reward

from math_gym.wrappers.trl import dataset, reward_function

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH = 128


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def math500(path):
    """The problem, the reference and the completion of each row."""
    return [(row["problem"], row["answer"], row["solution"]) for row in read(path)]


def aime(path):
    """A problem's completions are next to each other, as a group's are."""
    problems = {}
    for year in (2024, 2025):
        with gym.make(f"math_gym/AIME{year}-v0") as env:
            problems |= {task.id: task.problem for task in env.unwrapped.tasks}
    rows = [(problems["{year}-{exam}-{number}".format(**row)], str(row["gold"]), row["response"]) for row in read(path)]
    return sorted(rows, key=lambda row: row[0])


def make_trainer(folder, rows, rewards):
    """It never trains. The reward function asks it for its tokenizer and chat template."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(TOKENIZER, model_max_length=2**20)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.AutoModelForCausalLM.from_config(transformers.LlamaConfig(vocab_size=len(tokenizer), **sizes))
    config = GRPOConfig(output_dir=folder, use_cpu=True, bf16=False, max_completion_length=2**20, report_to="none")
    return GRPOTrainer(model, rewards, config, rows, processing_class=tokenizer)


def compare(examples, folder, has_trainer):
    """The number of completions, the seconds that ours and the peer take, and how many completions each pays."""
    warm_up = [(f"What is {n}/7 of a root of 2?", rf"\frac{{{n}\sqrt2}}{{7}}", rf"\boxed{{{n}/7}}") for n in range(32)]
    examples = warm_up + examples
    references = {problem: reference for problem, reference, _ in examples}
    data = Path(tempfile.mkdtemp(dir=folder), "problems.json")
    data.write_text(json.dumps([{"problem": problem, "answer": answer} for problem, answer in references.items()]))
    made, ours = dataset("Custom", data=data, prompt="boxed"), reward_function("Custom", data=data)
    row_of = dict(zip(references, made, strict=True))
    trainer = make_trainer(folder, made, ours) if has_trainer else None

    seconds, paid = [0.0, 0.0], [0, 0]
    for start in (0, *range(len(warm_up), len(examples), BATCH)):
        batch = examples[start : start + BATCH] if start else warm_up
        arguments = {name: [row_of[problem][name] for problem, _, _ in batch] for name in made.column_names}
        arguments |= {
            "prompts": arguments.pop("prompt"),
            "completions": [[{"role": "assistant", "content": text}] for _, _, text in batch],
            "solution": [f"${reference}$" for _, reference, _ in batch],
        }
        if trainer is not None:
            tokenizer = trainer.processing_class
            arguments["completion_ids"] = tokenizer([text + tokenizer.eos_token for _, _, text in batch])["input_ids"]
            arguments |= {"log_metric": trainer._log_metric, "log_extra": trainer._log_completion_extra}
        for place, function in enumerate((ours, accuracy_reward)):
            began = time.perf_counter()
            rewards = function(**arguments)
            if start:
                seconds[place] += time.perf_counter() - began
                paid[place] += rewards.count(1)
    return len(examples) - len(warm_up), *seconds, *paid


def show(name, count, ours, peer, *paid):
    times = [f"{1e6 * seconds / count:,.0f}" for seconds in (ours, peer)]
    print(f"| {count:,} {name}", *times, f"{peer / ours:.0f}", *paid, sep=" | ", end=" |\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("math500", type=Path, help="test.jsonl of HuggingFaceH4/MATH-500")
    parser.add_argument("aime", type=Path, nargs="?", help="JSON Lines of year, exam, number, gold and response")
    parser.add_argument("--trainer", action="store_true", help="call them as a GRPOTrainer does")
    given = parser.parse_args()
    sets = {"MATH-500": math500(given.math500)} | ({"AIME": aime(given.aime)} if given.aime else {})
    print("| completions | ours, µs each | accuracy_reward | ratio | paid by ours | by it |\n" + "| --- " * 6 + "|")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name, examples in sets.items():
            results.append(compare(examples, folder, given.trainer))
            show(f"of {name}", *results[-1])
    show("in all", *map(sum, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
