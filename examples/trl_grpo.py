"""GRPO on generated AIME-style tasks. Usage: python examples/trl_grpo.py [MODEL] [--tools] [--steps N]"""

import argparse

import torch
from trl import GRPOConfig, GRPOTrainer

from math_gym.wrappers.trl import dataset, environment_factory, reward_function

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", nargs="?", default="Qwen/Qwen3-0.6B")
parser.add_argument("--tools", action="store_true", help="let the model run Python; its chat template must have tools")
parser.add_argument("--steps", type=int, default=500)
parser.add_argument("--max-tokens", type=int, default=2048)
given = parser.parse_args()

keywords = {"split": "generated", "level": [1, 2]} | ({"tools": ["python"]} if given.tools else {"prompt": "boxed"})
has_gpu = torch.cuda.is_available()
GRPOTrainer(
    model=given.model,
    train_dataset=dataset("AIME2025", **keywords),
    reward_funcs=reward_function("AIME2025", **keywords),
    environment_factory=environment_factory("AIME2025", **keywords) if given.tools else None,
    args=GRPOConfig(
        output_dir="runs/grpo",
        max_steps=given.steps,
        max_completion_length=given.max_tokens,
        max_tool_calling_iterations=8,
        use_cpu=not has_gpu,
        bf16=has_gpu,
    ),
).train()
