"""Lets a model answer with a box, as most were trained to."""

import gymnasium as gym

from math_gym.actions import Marker, ToolCall, final_answer, parse_action
from math_gym.episode.core import core_of
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes


class BoxedAnswer(gym.ActionWrapper[str, str, str], gym.utils.RecordConstructorArgs):
    r"""Lets a model submit by writing `\boxed{}`, in any action that holds no usable tool call.

    On IneqMath that writes the answer file. HorizonMath takes code, and is left alone.

    Args:
        env: A math_gym environment.
    """

    def __init__(self, env: gym.Env[str, str]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.ActionWrapper.__init__(self, env)
        self._math_env = core_of(env, "BoxedAnswer")

    def action(self, action: str) -> str:
        benchmark = self._math_env.benchmark
        if benchmark.takes_code or not isinstance(action, str) or exceeds_bytes(action, MAX_ACTION_BYTES):
            return action
        calls = parse_action(action, self._math_env.tool_specs)
        # While turns remain, a broken call is better mended than passed over for a box in the text around it.
        if any(isinstance(call, ToolCall) for call in calls) or (calls and self._math_env.turns_left > 1):
            return action
        answer = final_answer(action)
        return benchmark.submit_action(answer.text) if answer.marker is Marker.BOX else action
