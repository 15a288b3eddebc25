# For actor_rollout_ref.rollout.agent.agent_loop_config_path. Exported rows with turns ask for this loop by its name.
- name: math_gym
  _target_: math_gym.wrappers.verl.AgentLoop
  # Keywords of gym.make that replace the export's, such as {timeout: 10}.
  keywords: {}
