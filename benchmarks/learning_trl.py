"""Does GRPO raise a small model's reward on tasks that it has not seen? On a CPU, the tasks must be very easy."""

import argparse
import re
import tempfile

import torch
from transformers import AutoModelForCausalLM, PrinterCallback, set_seed
from trl import GRPOConfig, GRPOTrainer

import math_gym
from math_gym.wrappers.trl import dataset, reward_function

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXAMPLE = [
    {"role": "system", "content": "Add."},
    {"role": "user", "content": "What is 2 + 3?"},
    {"role": "assistant", "content": r"2 + 3 = \boxed{5}"},
]


class Sums(math_gym.Family):
    name = "sums"

    def draw(self, rng, level):
        return rng.integer(10, 99), rng.integer(1, 9)

    def solve(self, parameters):
        return math_gym.Solution(str(sum(parameters)))

    def state(self, parameters, rng):
        return "What is {} + {}?".format(*parameters)


def rows(split):
    """The problem alone after one example, since a model this small loses its way in the list of tools."""
    return dataset("AIME2025", split=split, family=Sums).map(
        lambda row: {"prompt": [*EXAMPLE, {"role": "user", "content": row["prompt"][0]["content"].split("\n")[0]}]}
    )


def right_sum_anywhere(prompts, completions, **_):
    """Logged with weight 0, to tell the arithmetic from the format."""
    sums = [sum(map(int, re.findall("[0-9]+", prompt[-1]["content"]))) for prompt in prompts]
    numbers = [re.findall("[0-9]+", completion[0]["content"]) for completion in completions]
    return [float(str(total) in said) for total, said in zip(sums, numbers, strict=True)]


class Curve(PrinterCallback):
    def on_log(self, args, state, control, logs=None, **_):
        if "eval_reward" in logs:
            names = ("eval_reward", "eval_status/unanswered", "eval_rewards/right_sum_anywhere/mean")
            print(f"| {state.global_step} |", *(f"{logs[name]:.2f} |" for name in names), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=24)
    steps = parser.parse_args().steps
    set_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        config = GRPOConfig(
            output_dir=folder,
            use_cpu=not torch.cuda.is_available(),
            bf16=False,
            gradient_checkpointing=False,
            max_steps=steps,
            learning_rate=1e-5,
            per_device_train_batch_size=16,
            num_generations=8,
            max_completion_length=16,
            reward_weights=[1, 0],
            eval_strategy="steps",
            eval_steps=8,
            eval_on_start=True,
            per_device_eval_batch_size=20,
            num_generations_eval=2,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = GRPOTrainer(
            model=AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32),
            reward_funcs=[reward_function("AIME2025", family=Sums), right_sum_anywhere],
            train_dataset=rows("generated"),
            eval_dataset=rows("generated_test"),
            args=config,
        )
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Curve)
        print("| step | held-out reward | unanswered | right sum anywhere |\n| --- | --- | --- | --- |")
        trainer.train()


if __name__ == "__main__":
    main()
