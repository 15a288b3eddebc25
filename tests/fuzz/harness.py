"""What the fuzzers share: the command line, the seeds, the dictionary and the log of failures."""

import argparse
import json
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

CASES = Path(__file__).resolve().parents[1] / "cases"


def rows(pattern):
    return [json.loads(line) for path in sorted(CASES.glob(pattern)) for line in path.read_bytes().splitlines()]


def fuzz(check, *, seeds, tokens, description):
    """Call `check(text)` on mutations of the seeds until it raises or the time is up."""
    parser = argparse.ArgumentParser(description=description, epilog="Other flags go to libFuzzer.", allow_abbrev=False)
    parser.add_argument("-max_total_time", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--log", type=Path, help="append the shortest inputs of each distinct failure here, and go on")
    parser.add_argument("--work", type=Path, help="keep the corpus and the crashes in this folder")
    options, flags = parser.parse_known_args()
    if options.work is None:
        # libFuzzer ends its process without unwinding, so a parent has to clear the folder away.
        with tempfile.TemporaryDirectory(prefix="math-gym-fuzz-") as work:
            sys.exit(subprocess.call([sys.executable, *sys.argv, f"--work={work}"]))
    corpus, dictionary = options.work / "corpus", options.work / "dictionary"
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(seed.encode(errors="ignore"))
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in tokens)
    dictionary.write_text("".join(f'"{token}"\n' for token in escaped))
    shortest = {}

    def run_one(data):
        text = data.decode(errors="ignore")
        try:
            check(text)
        except Exception as error:
            if options.log is None:
                print(f"Failing input: {text!r}", file=sys.stderr)
                raise
            site = _site(error)
            if len(text) < shortest.get(site, sys.maxsize):
                shortest[site] = len(text)
                with options.log.open("a") as log:
                    print(json.dumps({"site": site, "error": str(error)[:200], "input": text.split("\0")}), file=log)

    defaults = ["-max_len=600", "-timeout=30", "-print_final_stats=1", f"-artifact_prefix={options.work}/"]
    bound = f"-max_total_time={options.max_total_time}"
    atheris.Setup([sys.argv[0], *defaults, bound, f"-dict={dictionary}", *flags, str(corpus)], run_one)
    atheris.Fuzz()


def _site(error):
    """The kind of error, and the innermost line of the package that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in reversed(frames) if "math_gym" in Path(frame.filename).parts[-4:]), frames[-1])
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno} in {frame.name}"
