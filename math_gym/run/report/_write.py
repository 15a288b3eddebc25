"""From run folders to the file. Transcripts pass through in compressed chunks, one in memory at a time."""

import base64
import itertools
import json
import tempfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from math_gym.errors import MathGymError
from math_gym.run import records
from math_gym.run._scores import Score
from math_gym.run.report import _overview, _page
from math_gym.run.report._privacy import REFERENCES_LEFT_OUT, Redactor, without_reference
from math_gym.run.report._transcript import transcript

_CHUNK_BYTES = 2**18
_COMPRESSION_LEVEL = 4


def write_report(folders: list[Path], runs: list[list[Score]], path: Path, *, references: bool = True) -> None:
    """`runs` holds each folder's scores. The file at `path` is replaced once the new one is whole, or not at all."""
    descriptions = [records.read_description(folder) for folder in folders]
    redactor = Redactor(descriptions)
    overview = {
        "runs": [_overview.run(*each, redactor) for each in zip(folders, descriptions, runs, strict=True)],
        "differences": _overview.paired(runs),
        "leftOut": None if references else REFERENCES_LEFT_OUT,
    }
    try:
        _check_target(path, folders)
        path.parent.mkdir(parents=True, exist_ok=True)
        # The chunks go last, so that a browser shows the scores while it is still reading them.
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            episodes = list(_spool_transcripts(folders, runs, redactor, references, spool))
            index = _data_block("index", json.dumps(overview | {"episodes": episodes}))
            spool.seek(0)
            chunks = iter(partial(spool.read, 2**20), b"")
            records.write_whole(path, itertools.chain([_page.opening(), index, _page.scripts()], chunks, [_page.END]))
    except OSError as error:
        raise MathGymError(f"The report can't be written to {path}: {error.strerror or error}.") from error


def _check_target(path: Path, folders: list[Path]) -> None:
    if path.is_dir():
        raise MathGymError(f"{path} is a folder. Name a file for the report, as {path / 'report.html'}.")
    sources = [folder / name for folder in folders for name in (records.RUN_FILE, records.EPISODES_FILE)]
    if path.resolve() in [source.resolve() for source in sources]:
        raise MathGymError(f"{path} is part of the run, and the report would replace it. Choose another name.")


def _spool_transcripts(
    folders: list[Path], runs: list[list[Score]], redactor: Redactor, references: bool, spool: IO[bytes]
) -> Iterator[list[Any]]:
    """Yields each episode's row of the index, in the order of fields that data.js reads."""
    chunk, lines, size = 0, list[str](), 0
    for run, (folder, scores) in enumerate(zip(folders, runs, strict=True)):
        # A run that is under way may have grown since it was scored.
        scored = sum(score.episodes for score in scores)
        for episode, _ in itertools.islice(records.read_episodes(folder), scored):
            where = [run, episode.env, episode.policy, episode.task_id, episode.sample]
            yield [*where, episode.status, episode.cut_off, _overview.finite(episode.reward), chunk, len(lines)]
            shown = transcript(episode if references else without_reference(episode), redactor)
            # Unescaped, so that a search can pass over a line without parsing it.
            lines.append(json.dumps(shown, ensure_ascii=False))
            size += len(lines[-1])
            if size >= _CHUNK_BYTES:
                spool.write(_data_block(f"chunk-{chunk}", "\n".join(lines)))
                chunk, lines, size = chunk + 1, [], 0
    spool.write(_data_block(f"chunk-{chunk}", "\n".join(lines)))


def _data_block(name: str, text: str) -> bytes:
    """Base64 has no character that could end the element. A lone surrogate becomes the escape that JSON has for it."""
    encoded = base64.b64encode(zlib.compress(text.encode(errors="backslashreplace"), _COMPRESSION_LEVEL))
    return b'<script type="application/octet-stream" id="%b">%b</script>\n' % (name.encode(), encoded)
