#!/usr/bin/env bash
# GRPO with verl on generated tasks, validated on AIME 2025. Further arguments go to verl.
set -euo pipefail

math-gym export aime2025 --format verl --split generated --limit "${TASKS:-20000}" --out data/train.parquet
math-gym export aime2025 --format verl --split test --out data/test.parquet

python -m verl.trainer.main_ppo \
  algorithm.adv_estimator=grpo \
  data.train_files=data/train.parquet \
  data.val_files=data/test.parquet \
  reward.custom_reward_function.path="$(python -c 'import math_gym.wrappers.verl as m; print(m.__file__)')" \
  reward.custom_reward_function.name=compute_score \
  actor_rollout_ref.model.path=Qwen/Qwen3-0.6B \
  actor_rollout_ref.rollout.n=8 \
  "$@"
