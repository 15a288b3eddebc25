"""How fast the TRL reward function scores real completions, against TRL's own `accuracy_reward`, by the wall clock.

Both are called in turn on the same batches, with the arguments that a real `GRPOTrainer` gives them. A batch of other
problems warms them up, and each completion is then scored once, so that no cache of verdicts could help.
Exits with 1 if ours is under 30 times as fast.
"""

import argparse
import json
import sys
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
TARGET = 30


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
    tokenizer = transformers.AutoTokenizer.from_pretrained(TOKENIZER)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.AutoModelForCausalLM.from_config(transformers.LlamaConfig(vocab_size=len(tokenizer), **sizes))
    config = GRPOConfig(output_dir=folder, use_cpu=True, bf16=False, max_completion_length=2**20, report_to="none")
    return GRPOTrainer(model, rewards, config, rows, processing_class=tokenizer)


def compare(examples, folder):
    """The seconds that ours and the peer take, and how many completions each pays."""
    warm_up = [(f"What is {n}/7 of a root of 2?", rf"\frac{{{n}\sqrt2}}{{7}}", rf"\boxed{{{n}/7}}") for n in range(32)]
    examples = warm_up + examples
    references = {problem: reference for problem, reference, _ in examples}
    data = Path(tempfile.mkdtemp(dir=folder), "problems.json")
    data.write_text(json.dumps([{"problem": problem, "answer": answer} for problem, answer in references.items()]))
    made, ours = dataset("Custom", data=data, prompt="boxed"), reward_function("Custom", data=data)
    row_of = dict(zip(references, made, strict=True))
    trainer = make_trainer(folder, made, ours)
    tokenizer = trainer.processing_class

    seconds, paid = [0.0, 0.0], [0, 0]
    for start in (0, *range(len(warm_up), len(examples), BATCH)):
        batch = examples[start : start + BATCH] if start else warm_up
        arguments = {name: [row_of[problem][name] for problem, _, _ in batch] for name in made.column_names}
        arguments |= {
            "prompts": arguments.pop("prompt"),
            "completions": [[{"role": "assistant", "content": text}] for _, _, text in batch],
            "completion_ids": [
                [*tokenizer.encode(text, verbose=False), tokenizer.eos_token_id] for _, _, text in batch
            ],
            "solution": [f"${reference}$" for _, reference, _ in batch],
            "log_metric": trainer._log_metric,
            "log_extra": trainer._log_completion_extra,
        }
        for place, function in enumerate((ours, accuracy_reward)):
            began = time.perf_counter()
            rewards = function(**arguments)
            if start:
                seconds[place] += time.perf_counter() - began
                paid[place] += rewards.count(1)
    return seconds, paid


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("math500", type=Path, help="test.jsonl of HuggingFaceH4/MATH-500")
    parser.add_argument("aime", type=Path, nargs="?", help="JSON Lines of year, exam, number, gold and response")
    given = parser.parse_args()
    sets = {"MATH-500": math500(given.math500)} | ({"AIME": aime(given.aime)} if given.aime else {})
    print("| completions | ours, µs each | accuracy_reward | ratio | paid by ours | by it |\n" + "| --- " * 6 + "|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, examples in sets.items():
            seconds, paid = compare(examples, folder)
            ratios.append(seconds[1] / seconds[0])
            each = [f"{1e6 * total / len(examples):,.0f}" for total in seconds]
            print(
                f"| {len(examples):,} of {name}", *each, f"{ratios[-1]:.0f}", *paid, sep=" | ", end=" |\n", flush=True
            )
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
