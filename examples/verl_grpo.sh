#!/usr/bin/env bash
# GRPO with verl on one GPU, on generated tasks, validated on AIME 2025. Further arguments go to verl.
# For Python in code blocks, set EXPORT="--prompt boxed --tool python".
set -euo pipefail

read -ra flags <<<"${EXPORT:---prompt boxed}"
math-gym export aime2025 --format verl "${flags[@]}" --split generated --limit "${TASKS:-20000}" --out data/train.parquet
math-gym export aime2025 --format verl "${flags[@]}" --split test --out data/test.parquet

python -m verl.trainer.main_ppo \
  algorithm.adv_estimator=grpo \
  data.train_files=data/train.parquet \
  data.val_files=data/test.parquet \
  data.train_batch_size=64 \
  data.max_prompt_length=4096 \
  data.max_response_length=8192 \
  actor_rollout_ref.model.path=Qwen/Qwen3-0.6B \
  actor_rollout_ref.actor.ppo_mini_batch_size=16 \
  actor_rollout_ref.actor.use_dynamic_bsz=True \
  actor_rollout_ref.rollout.name=vllm \
  actor_rollout_ref.rollout.n=8 \
  actor_rollout_ref.rollout.tensor_model_parallel_size=1 \
  actor_rollout_ref.rollout.agent.agent_loop_config_path="'$(dirname "$(realpath "$0")")/verl_agent_loop.yaml'" \
  actor_rollout_ref.rollout.agent.default_agent_loop=math_gym \
  reward.custom_reward_function.path=pkg://math_gym.wrappers.verl \
  reward.custom_reward_function.name=compute_score \
  trainer.v1.sampler.custom_sampler.path=pkg://math_gym.wrappers.verl \
  trainer.v1.sampler.custom_sampler.name=ReplayBuffer \
  trainer.n_gpus_per_node=1 \
  trainer.logger='[console]' \
  trainer.total_epochs=1 \
  trainer.test_freq=20 \
  trainer.save_freq=100 \
  "$@"
