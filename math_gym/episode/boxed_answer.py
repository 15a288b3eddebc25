"""Lets a model answer with a box, as most were trained to."""

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.reading import Submission, read
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes


class BoxedAnswer(gym.ActionWrapper[str, str, str], gym.utils.RecordConstructorArgs):
    r"""Lets a model submit by writing `\boxed{}`, in any action that holds no usable tool call.

    On IneqMath that writes the answer file. HorizonMath takes code, and is left alone. On IneqProof, a proof block
    in the last turn submits.

    Args:
        env: A math_gym environment.
    """

    def __init__(self, env: gym.Env[str, str]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.ActionWrapper.__init__(self, env)
        self._math_env = core_of(env, "BoxedAnswer")

    def action(self, action: str) -> str:
        core = self._math_env
        if core.is_plain or not isinstance(action, str) or exceeds_bytes(action, MAX_ACTION_BYTES):
            return action
        request = read(action, core.source, takes_boxes=True, is_last_turn=core.turns_left <= 1)
        return core.submit_action(request.text) if isinstance(request, Submission) else action
