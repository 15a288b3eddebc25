"""One of the two processes of a GRPO job, which meet through a file. Its argument is their folder."""

import json
import os
import sys
from pathlib import Path

import torch

from math_gym import Sampler
from math_gym.wrappers.trl import dataset, play_episodes, reward_function, use_sampler
from support.grpo import make_tokenizer, make_trainer, reply_with

folder, rank = Path(sys.argv[1]), int(os.environ["RANK"])
torch.distributed.init_process_group("gloo", init_method=(folder / "meeting").as_uri(), rank=rank, world_size=2)
sources = {
    "plain": {"name": "Custom", "data": folder / "plain.jsonl"},
    "coded": {"name": "Custom", "data": folder / "coded.jsonl", "tools": ["python"]},
}
keywords = {"sources": sources, "prompt": "{problem}"}
config = {"per_device_train_batch_size": 2, "num_generations": 2, "ddp_backend": "gloo"}
rewards = reward_function("Mix", **keywords)
trainer = make_trainer(folder, make_tokenizer(), dataset("Mix", **keywords), config, reward_funcs=rewards)
use_sampler(trainer, Sampler("Mix", seed=rank, **keywords))
play_episodes(trainer)
seen = reply_with(
    trainer,
    lambda texts: [
        "```python\n1 / 0\n```\n" if "Code." in text and "output" not in text else rf"\boxed{{{place}}}"
        for place, text in enumerate(texts)
    ],
)
trainer.train()
result = {"log": trainer.state.log_history[0], "seen": seen}
(folder / f"{rank}.json").write_text(json.dumps(result))
torch.distributed.destroy_process_group()
