"""OlympiadBench."""

from math_gym.data import Row
from math_gym.task import Task

from ._pinned import PinnedSet, in_qwen


class OlympiadBench(PinnedSet):
    """The 675 open-ended mathematics problems of OlympiadBench that are in English and have no figure."""

    source = in_qwen("olympiadbench", "bb8c1e38a16ea9eacb77530315a674d883f267fbff79183effc53681b4fcc416")
    columns = ("id", "question", "final_answer", "subfield")
    fingerprint = "f3f2791d92dcb6a1"

    def _task(self, position: int, row: Row) -> Task:
        return Task(str(row["id"]), str(row["question"]), row["final_answer"][0].strip(), {"type": row["subfield"]})
