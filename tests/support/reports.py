"""Made-up run folders, and their reports."""

from math_gym import read_scores
from math_gym.run import records
from math_gym.run.records import Episode
from math_gym.run.report import write_report
from math_gym.task import Status

AIME, HORIZON = "math_gym/AIME2025-v0", "math_gym/HorizonMath-v0"


def episode(task="t1", status="correct", reply="", **fields):
    reply = reply if isinstance(reply, dict) else {"content": reply}
    messages = [{"role": "user", "content": "A problem."}, {"role": "assistant", **reply}]
    usual = {"env": AIME, "policy": "model", "reason": "A reason.", "answer": "7", "messages": messages}
    usual["reward"] = float(status == "correct")
    return Episode(task_id=task, status=Status(status), **usual | fields)


def folder(path, episodes, **description):
    path.mkdir()
    records.describe(path, {"settings": {"split": "test"}} | description)
    (path / records.EPISODES_FILE).write_bytes(b"".join(each.line() for each in episodes))
    return path


def write(*folders, path=None, **options):
    path = path or folders[0] / "report.html"
    write_report(list(folders), [read_scores(each) for each in folders], path, **options)
    return path
