"""What a tool is, and those that work in an episode's sandbox: python, bash and the file tools."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from math_gym.actions import Content, Parameter, ToolCall, ToolSpec, bare_code
from math_gym.limits import MAX_CODE_BYTES, MAX_SHOWN_CHARACTERS, exceeds_bytes
from math_gym.sandbox import Outcome, Result, Workspace
from math_gym.task import Task

_CUT_NOTE = re.compile(r"\n\[\.\.\. cut here: [^\n]{,80} \.\.\.\]\n")
_LONGEST_WHOLE_LINE = 1000  # any message of the sandbox's fits


@dataclass(frozen=True)
class Tool:
    """A tool that doesn't end the episode. By default it works in the episode's sandbox.

    Args:
        spec: The name, description and parameters that the model is shown.
        operation: Does the work. It takes the workspace, and then the call's arguments in the order of the spec.
        when_silent: What the model is shown when the operation has no output.
        runs_code: False for a file tool, which still works when a turn's code has used up `turn_timeout`.
        needs_sandbox: False for a tool that works in the environment's own process. Its operation takes the task in
            place of the workspace. Nothing can stop it once begun, and it must never run what the policy wrote.
        once_a_turn: True for a tool that a blind search could solve a task with, if it were called often enough.
    """

    spec: ToolSpec
    operation: Callable[..., Result]
    when_silent: str = "(no output)"
    runs_code: bool = True
    needs_sandbox: bool = True
    once_a_turn: bool = False

    def run(self, workspace: Workspace | Task, call: ToolCall) -> str:
        """Run a call and return the text to show the model. A failure is described in that text, and doesn't raise."""
        return self.shown(self.result(workspace, call))

    def result(self, workspace: Workspace | Task, call: ToolCall) -> Result:
        """Run a call and return how it ended."""
        arguments = [call.arguments[parameter.name] for parameter in self.spec.parameters]
        if any(exceeds_bytes(argument, MAX_CODE_BYTES) for argument in arguments):
            message = f"An argument of `{self.spec.name}` is over the limit of 1 MiB. Nothing was run."
            return Result(Outcome.LIMIT, message=message)
        return self.operation(workspace, *arguments)

    def shown(self, result: Result) -> str:
        """Return the text that tells the model of a result."""
        return "\n".join(part for part in (result.output.rstrip("\n"), result.message) if part) or self.when_silent


def head_and_tail(text: str, limit: int = MAX_SHOWN_CHARACTERS) -> str:
    """Shorten a text to `limit` characters by replacing its middle with a note. A shorter text is unchanged.

    The cut takes in any earlier ones. The tail doesn't begin inside a short line, which may say how the code ended.
    """
    if len(text) <= limit:
        return text
    note = f"\n[... cut here: output is limited to {limit:,} characters ...]\n"
    room = limit - len(note)
    pieces = _CUT_NOTE.split(text)
    head, tail = pieces[0], pieces[-1]
    tail = _last_lines(tail, room - min(len(head), room // 2), room)
    return head[: room - len(tail)] + note + tail


def _last_lines(text: str, wanted: int, most: int) -> str:
    """About `wanted` characters. A short line is kept whole if that takes no more than `most`, or else left out."""
    start = max(len(text) - wanted, 0)
    line_start, line_end = text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", start)
    if line_end - line_start > _LONGEST_WHOLE_LINE:
        return text[start:]
    if len(text) - line_start < most:
        return text[line_start:]
    return text[line_end + 1 :] or text[start:]


PROOF = Parameter("proof", "The whole proof, one step to a line.", Content.MATH)
"""What the tools of a benchmark that takes a proof are given. It may hold LaTeX, but is shown as code."""
_PATH = Parameter("path", "A path, absolute or relative to the directory that you start in.")

PYTHON = Tool(
    ToolSpec(
        "python",
        "Run Python code and see what it prints. Variables last between calls. "
        "numpy, scipy, sympy, mpmath and networkx are installed; there is no network.",
        (Parameter("code", "The code to run."),),
    ),
    lambda workspace, code: workspace.python(bare_code(code)),
)
BASH = Tool(
    ToolSpec(
        "bash",
        "Run a shell command. Files and the current directory last between calls; shell variables do not. "
        "`python` has numpy, scipy, sympy, mpmath and networkx; there is no network.",
        (Parameter("command", "The command to run."),),
    ),
    lambda workspace, command: workspace.bash(command),
)
VIEW = Tool(
    ToolSpec("view", "Show a file, or list a folder.", (_PATH,)),
    lambda workspace, path: workspace.view(path),
    when_silent="(empty)",
    runs_code=False,
)
CREATE_FILE = Tool(
    ToolSpec(
        "create_file",
        "Create a file, or overwrite it.",
        (_PATH, Parameter("content", "The file's whole text.", Content.FILE)),
    ),
    lambda workspace, path, content: workspace.write(path, content),
    when_silent="The file was written.",
    runs_code=False,
)
STR_REPLACE = Tool(
    ToolSpec(
        "str_replace",
        "Replace a string that occurs exactly once in a file.",
        (
            _PATH,
            Parameter("old_str", "The text to replace.", Content.FILE),
            Parameter("new_str", "The text to put in its place.", Content.FILE),
        ),
    ),
    lambda workspace, path, old, new: workspace.replace(path, old, new),
    when_silent="The text was replaced.",
    runs_code=False,
)

OPTIONAL_TOOLS = {"python": PYTHON}
"""What `tools=` can add to any environment."""
