import subprocess
import sys

from support import ROOT, read_jsonl
from support.endpoint import Endpoint, completion


def test_vector_rollouts(tmp_path):
    def respond(request):
        last = request.body["messages"][-1]
        if last["role"] == "tool":
            return rf"\boxed{{{last['content']}}}"
        call = {"id": "a", "type": "function", "function": {"name": "python", "arguments": '{"code": "print(6*7)"}'}}
        return completion(None, tool_calls=[call])

    with Endpoint(respond) as endpoint:
        command = [sys.executable, ROOT / "examples" / "vector_rollouts.py", "model", endpoint.url]
        subprocess.run(command, cwd=tmp_path, check=True)
    assert [each["answer"] for each in read_jsonl(tmp_path / "runs" / "rollouts" / "episodes.jsonl")] == ["42"] * 16
