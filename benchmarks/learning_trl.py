"""Does GRPO raise a small model's reward on tasks that it has not seen? On a CPU, the tasks must be very easy."""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, PrinterCallback, set_seed
from trl import GRPOConfig, GRPOTrainer

import math_gym
from math_gym.wrappers.trl import dataset, reward_function

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# With no example, a model this small never writes a box, and GRPO has no signal.
SYSTEM = r"""user
What is 42 + 3?

Please reason step by step, and put your final answer within \boxed{}.
assistant
42 + 3 = \boxed{45}"""
COLUMNS = {
    "held-out reward": "eval_reward",
    "sums": "eval_sources/sums/reward",
    "differences": "eval_sources/differences/reward",
    "unanswered": "eval_status/unanswered",
    "right number anywhere": "eval_rewards/right_number_anywhere/mean",
}


class Sums(math_gym.Family):
    name = "sums"

    def draw(self, rng, level):
        return rng.integer(10, 99), rng.integer(1, 9)

    def solve(self, parameters):
        return math_gym.Solution(str(sum(parameters)))

    def state(self, parameters, rng):
        return "What is {} + {}?".format(*parameters)


def mixtures(folder):
    """Generated sums and a file of differences, for training and held out. Both files number their rows from 1."""
    pairs = [(a, b) for a in range(20, 100) for b in range(1, 10)]
    random.Random(0).shuffle(pairs)
    for name, chosen in (("train", pairs[30:]), ("held_out", pairs[:30])):
        rows = [{"problem": f"What is {a} - {b}?", "answer": str(a - b)} for a, b in chosen]
        Path(folder, f"{name}.json").write_text(json.dumps(rows))
    sums, differences = {"name": "AIME2025", "family": Sums}, {"name": "Custom"}
    training = {
        "sums": sums | {"split": "generated", "weight": 2},
        "differences": differences | {"data": Path(folder, "train.json")},
    }
    held_out = {
        "sums": sums | {"split": "generated_test"},
        "differences": differences | {"data": Path(folder, "held_out.json")},
    }
    return training, held_out


def right_number_anywhere(prompts, completions, **_):
    """Logged with weight 0, to tell the arithmetic from the format."""
    terms = [re.search(r"(\d+) ([+-]) (\d+)", prompt[-1]["content"]).groups() for prompt in prompts]
    numbers = [re.findall("[0-9]+", completion[0]["content"]) for completion in completions]
    return [float(str(int(a) + int(sign + b)) in said) for (a, sign, b), said in zip(terms, numbers, strict=True)]


class Curve(PrinterCallback):
    def on_log(self, args, state, control, logs=None, **_):
        if "eval_reward" in logs:
            print(f"| {state.global_step} |", *(f"{logs[name]:.2f} |" for name in COLUMNS.values()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=24)
    steps = parser.parse_args().steps
    set_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        training, held_out = mixtures(folder)
        config = GRPOConfig(
            output_dir=folder,
            use_cpu=not torch.cuda.is_available(),
            bf16=False,
            gradient_checkpointing=False,
            pad_to_multiple_of=None,
            max_steps=steps,
            learning_rate=1e-5,
            lr_scheduler_type="constant",
            temperature=0.7,
            per_device_train_batch_size=16,
            num_generations=8,
            max_completion_length=16,
            reward_weights=[1, 0],
            eval_strategy="steps",
            eval_steps=8,
            eval_on_start=True,
            per_device_eval_batch_size=20,
            num_generations_eval=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = GRPOTrainer(
            model=AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32),
            reward_funcs=[reward_function("Mix", sources=training), right_number_anywhere],
            train_dataset=dataset("Mix", sources=training, prompt="boxed", system=SYSTEM),
            eval_dataset=dataset("Mix", sources=held_out, prompt="boxed", system=SYSTEM),
            args=config,
        )
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Curve)
        print("| step |", *(f"{name} |" for name in COLUMNS), "\n|" + " --- |" * (len(COLUMNS) + 1))
        trainer.train()


if __name__ == "__main__":
    main()
