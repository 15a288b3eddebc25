"""The report at 1,000 and 10,000 episodes, against a plain page that has every transcript in its DOM.

The plain page keeps each transcript in a closed <details> and typesets nothing, so it does as little as such a page
can. Each time is the median of three, and a browser's time runs until the next frame. Needs Chromium on PATH.
"""

import html
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from math_gym import read_scores, tool_call
from math_gym.run import records
from math_gym.run.records import Episode
from math_gym.run.report import write_report
from math_gym.task import Status

SIZES = (1_000, 10_000)
SAMPLES = 8
REPEATS = 3
SENTENCES = 150
WORDS = (
    *("so", "then", "we", "have", "let", "the", "sum", "root", "wait", "check", "since", "gives", "thus", "each"),
    *("term", "case", "odd", "even", "prime", "bound", "is", "of", "and", "divides", "hence", "again", "suppose"),
)
# Clicks the last match of one selector, and waits for a match of the other.
TIMED = """async ([selector, awaited]) => {
    const began = selector ? performance.now() : 0;
    if (selector) [...document.querySelectorAll(selector)].at(-1).click();
    while (!document.querySelector(awaited)) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - began) / 1000;
}"""
# Each reads every transcript, and leaves only those that hold the text.
REPORT_SEARCH = """async (text) => {
    const began = performance.now();
    location.hash = `search=${text}`;
    while (!document.querySelector(".match") || document.getElementById("count").textContent.startsWith("Searching")) {
        await new Promise((done) => setTimeout(done, 20));
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - began) / 1000;
}"""
PLAIN_SEARCH = """async (text) => {
    const [began, pattern] = [performance.now(), new RegExp(text, "i")];
    for (const each of document.querySelectorAll("details")) each.hidden = !pattern.test(each.textContent);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - began) / 1000;
}"""
SOUGHT = "suppose odd prime"
REPORT_STEPS = {
    "open": ("", ".cell"),
    "filter": ("[data-status=incorrect]", "[aria-pressed=true]"),
    "open a transcript": (".cell", ".assistant .katex"),
}
PLAIN_STEPS = {
    "open": ("", "footer"),
    "filter": ("input", ":checked"),
    "open a transcript": (".incorrect summary", "details[open]"),
}


def simulate(folder: Path, size: int) -> None:
    rng = random.Random(0)

    def prose(sentences: int) -> str:
        return "\n".join(
            " ".join(rng.choices(WORDS, k=9)) + rf" $\frac{{{rng.randrange(999)}}}{{x^{rng.randrange(9)} + 1}}$."
            for _ in range(sentences)
        )

    def episode(number: int) -> Episode:
        status = rng.choice([Status.CORRECT, Status.INCORRECT])
        turns = [
            prose(3),
            f"<think>{prose(SENTENCES)}</think>{prose(8)}{tool_call('python', code='print(70)')}",
            "70",
            prose(4) + tool_call("answer", answer="70"),
        ]
        return Episode(
            env="math_gym/AIME2025-v0",
            task_id=f"task-{number // SAMPLES}",
            sample=number % SAMPLES,
            policy="simulated",
            reward=float(status is Status.CORRECT),
            status=status,
            reason="Simulated.",
            answer="70",
            messages=[{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)],
        )

    records.describe(folder, {"settings": {"split": "simulated"}})
    records.write_whole(folder / records.EPISODES_FILE, (episode(number).line() for number in range(size)))


def write_plain_page(folder: Path, path: Path) -> None:
    with path.open("w", encoding="utf-8") as page:
        page.write("<!doctype html><meta charset=utf-8><style>:checked ~ .correct { display: none }</style>")
        page.write("<input type=checkbox>")
        for episode, _ in records.read_episodes(folder):
            turns = "".join(f"<pre>{html.escape(message['content'])}</pre>" for message in episode.messages)
            page.write(f"<details class={episode.status}><summary>{episode.task_id}</summary>{turns}</details>")
        page.write("<footer></footer>")


def seconds(function: Callable[[], None]) -> float:
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def browse(browser: Browser, path: Path, steps: dict[str, tuple[str, str]], search: str) -> dict[str, float]:
    """Opening counts until the whole file has loaded, though the report can be used before that."""
    page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
    page.goto(path.as_uri(), timeout=600_000)
    times = {f"{name}, s": page.evaluate(TIMED, list(step)) for name, step in steps.items()}
    times["search, s"] = page.evaluate(search, SOUGHT)
    page.close()
    return times


def measure(
    browser: Browser, path: Path, write: Callable[[], None], steps: dict[str, tuple[str, str]], search: str
) -> dict:
    rounds = [
        {"write, s": seconds(write), "size, MB": path.stat().st_size / 1e6} | browse(browser, path, steps, search)
        for _ in range(REPEATS)
    ]
    return {name: median(each[name] for each in rounds) for name in rounds[0]}


def compare(browser: Browser, folder: Path, size: int) -> None:
    simulate(folder, size)
    scores, report, plain = read_scores(folder), folder / "report.html", folder / "plain.html"
    ours = measure(browser, report, lambda: write_report([folder], [scores], report), REPORT_STEPS, REPORT_SEARCH)
    theirs = measure(browser, plain, lambda: write_plain_page(folder, plain), PLAIN_STEPS, PLAIN_SEARCH)
    print(f"\n{size:,} episodes, {(folder / records.EPISODES_FILE).stat().st_size / 1e6:.0f} MB")
    print(f"{'':24}{'report':>10}{'plain':>10}{'ratio':>10}")
    for name in ours:
        print(f"{name:24}{ours[name]:10.2f}{theirs[name]:10.2f}{ours[name] / theirs[name]:10.2f}", flush=True)


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("No Chromium is on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                compare(browser, Path(folder), size)


if __name__ == "__main__":
    main()
