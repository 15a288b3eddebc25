"""The report's page, in a real Chromium."""

import base64
import json
import os
import re
import shutil
import sys
import tomllib
import tracemalloc
import zlib
from pathlib import Path

import gymnasium as gym
import pytest
from playwright.sync_api import expect, sync_playwright

from math_gym import read_scores, tool_call
from math_gym.errors import MathGymError
from math_gym.run import records
from math_gym.run.records import Episode
from math_gym.run.report import write_report
from math_gym.task import Status
from math_gym.wrappers import RecordEpisodes
from support import ROOT

AIME, HORIZON = "math_gym/AIME2025-v0", "math_gym/HorizonMath-v0"
MARKUP = '</script><!--<script>window.ran = 1</script><img src="x.png" onerror="window.ran = 1"><b>bold</b>'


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


def write(*folders, path=None):
    path = path or folders[0] / "report.html"
    write_report(list(folders), [read_scores(each) for each in folders], path)
    return path


def data_of(path):
    blocks = re.findall(r'octet-stream" id="[\w-]+">([^<]*)<', path.read_text(encoding="utf-8"))
    return "\n".join(zlib.decompress(base64.b64decode(block)).decode() for block in blocks)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("no Chromium is on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture(scope="module")
def tab(browser):
    expect.set_options(timeout=30_000)
    return browser.new_page(offline=True)


@pytest.fixture
def show(tab):
    """Opens the report of some folders. The test fails if the page throws, or asks for anything but itself."""
    opened, requests, errors = set(), [], []
    listeners = {"request": lambda request: requests.append(request.url), "pageerror": lambda e: errors.append(e)}
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(*folders, width=1400):
        opened.add(address := write(*folders).as_uri())
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(address)
        expect(tab.locator("#count")).to_contain_text("episode")
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == []
    assert {url for url in requests if not url.startswith("data:")} == opened


@pytest.fixture
def read(show, tmp_path):
    """Opens the transcript of one episode."""

    def read(**fields):
        page = show(folder(tmp_path / "run", [episode(**fields)]))
        page.locator(".cell").click()
        expect(page.locator(".verdict")).to_be_visible()
        return page

    return read


@pytest.fixture
def two_runs(tmp_path):
    outcomes = {"t1": ["correct", "correct"], "t2": ["correct", "incorrect"], "t10": ["invalid", "unanswered"]}
    first = [
        episode(task, status, sample=sample, cut_off=status == "unanswered", groups={"exam": task})
        for task, statuses in outcomes.items()
        for sample, status in enumerate(statuses)
    ]
    first.append(episode("h1", "partial", env=HORIZON, policy="other", reward=0.3125))
    settings = {"split": "test", "model": {"name": "model", "temperature": 0.6}}
    return (
        folder(tmp_path / "first", first[::-1], settings=settings, planned=9),
        folder(tmp_path / "second", [episode(task) for task in outcomes], planned=3),
    )


def test_the_overview_shows_the_figures_of_the_scores(show, two_runs):
    page = show(*two_runs)
    expect(page.locator(".warning")).to_have_text(["Unfinished: 7 of 9 episodes"])
    expect(page.locator(".facts").first).to_contain_text("modelmodelsplittesttemperature0.6")
    expect(page.locator("#scores .figure strong")).to_have_text(["0.500", "1.000", "0.312"])
    row, mean = page.locator(".score").first, read_scores(two_runs[0])[0].mean
    for text in (f"{mean.low:.2f} to {mean.high:.2f}", "pass@2 0.667", "majority vote 0.500", "(17% cut off)"):
        expect(row).to_contain_text(text)
    plot, drawn = (row.locator(each).bounding_box() for each in (".plot", ".range"))
    assert (drawn["x"] - plot["x"]) / plot["width"] == pytest.approx(mean.low, abs=0.01)
    assert drawn["width"] / plot["width"] == pytest.approx(mean.high - mean.low, abs=0.01)
    row.get_by_text("By exam").click()
    expect(row.locator(".part strong")).to_have_text(["1.000", "0.000", "0.500"])
    expect(page.locator("#differences .figure strong")).to_have_text(["+0.500"])


def test_filters_combine(show, two_runs):
    page = show(*two_runs)
    cells = page.locator(".cell")
    expect(cells).to_have_text(list("✓✓✓✕!…✓✓✓◐"))
    page.click("[data-status=cut_off]")
    expect(cells).to_have_text(["…"])
    page.click("[data-status=correct]")
    expect(page.locator("#count")).to_have_text("7 of 10 episodes")
    page.select_option("#run-filter", str(two_runs[0]))
    expect(cells).to_have_text(list("✓✓✓…"))
    page.fill("#task-filter", "T1")
    expect(page.locator(".task-id")).to_have_text(["t1", "t10"])
    page.select_option("#env-filter", "HorizonMath")
    expect(page.locator("#grid")).to_have_text("No episode matches.")
    page.click("#clear")
    expect(cells).to_have_count(10)
    page.select_option("#policy-filter", "other")
    expect(cells).to_have_text(["◐"])


def test_a_narrow_page_fits_and_works_by_keyboard(show, two_runs):
    page = show(*two_runs, width=390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.focus("#task-filter")
    for key in ("Tab", "End", "ArrowLeft", "ArrowUp", "Home", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#transcript-title")).to_have_text("t2")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".outcome")).to_have_text("incorrect")
    page.reload()
    expect(page.locator(".outcome")).to_have_text("incorrect")
    page.keyboard.press("Escape")
    expect(page.get_by_label("t2, sample 1: incorrect, reward 0")).to_be_focused()


def test_the_theme_can_be_switched(show, two_runs):
    page = show(*two_runs)
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.click("#theme")
    assert page.evaluate(background) != light


def test_math_is_typeset_and_the_raw_text_is_a_click_away(read):
    reply = r"$a^2$ $$b$$ \(\vec c\) \[d\] \boxed{\frac{1}{2}} $\nonsense{$ `$e$` costs $5 and $10"
    page = read(reply=reply)
    turn = page.locator(".assistant")
    expect(turn.locator(".katex annotation")).to_have_text(["a^2", "b", r"\vec c", "d", r"\boxed{\frac{1}{2}}"])
    expect(turn.locator(".as-text")).to_have_text([r"$\nonsense{$"])
    expect(turn).to_contain_text("$e$ costs $5 and $10")
    assert "KaTeX_Math" in page.evaluate(
        "document.fonts.ready.then(all => [...all].filter(f => f.status == 'loaded').map(f => f.family))"
    )
    page.check("#raw")
    expect(turn.locator("pre")).to_have_text(reply)
    expect(page.locator(".katex")).to_have_count(0)


def test_a_transcript_shows_reasoning_calls_outputs_and_the_verdict(read):
    code = "for x in '$a$':\n    print(x)"
    native = {"id": "1", "function": {"name": "answer", "arguments": json.dumps({"answer": r"\frac{1}{2}"})}}
    messages = [
        {"role": "user", "content": "Halve $1$.\n\nTools:\n- answer(answer): Submit."},
        {"role": "assistant", "content": f"<think>Try code.</think>Here.{tool_call('python', code=code)}"},
        {"role": "user", "content": "printed $x$"},
        {"role": "assistant", "content": '[TOOL_CALLS]python[ARGS]{"code": "1"}'},
        {"role": "assistant", "content": "Opened by the template.</think><tool_call>{broken"},
        {"role": "assistant", "content": "", "reasoning": "Now submit.", "tool_calls": [native]},
        {"role": "tool", "content": [{"type": "text", "text": "Submitted."}]},
        {"role": "assistant", "content": tool_call("answer", answer="8"), "cut_off": "Out of tokens."},
        17,
    ]
    page = read(messages=messages, status="incorrect", reason="They differ.", answer=r"\frac{1}{2}")
    expect(page.locator(".verdict")).to_contain_text("incorrectreward 0They differ.")
    expect(page.locator(".answer .mfrac, .call .mfrac")).to_have_count(2)
    expect(page.locator(".problem annotation")).to_have_text("1")
    expect(page.locator(".reasoning .prose")).to_have_text(["Try code.", "Opened by the template.", "Now submit."])
    unread = "A call, as written"
    expect(page.locator(".call-name")).to_have_text(["Call python", "Call python", unread, "Call answer", unread])
    assert page.locator(".argument pre").first.text_content() == code
    expect(page.locator(".output pre")).to_have_text(["printed $x$", "Submitted.", "17"])
    expect(page.locator(".cut-off-note")).to_contain_text("Out of tokens.")


def test_markup_stays_text_wherever_it_is(show, tmp_path):
    reply = f"<think>{MARKUP}</think>{MARKUP} \ud800\0\u202e {tool_call('python', code=MARKUP)}"
    fields = dict.fromkeys(("policy", "reason", "answer"), MARKUP) | {"groups": {"exam": MARKUP}}
    episodes = [episode(MARKUP, reply=reply, **fields), episode(env=MARKUP)]
    page = show(folder(tmp_path / "<b>", episodes, settings={"split": MARKUP}))
    page.get_by_text("All settings").click()
    page.get_by_label(MARKUP).click()
    for selector in ("#transcript-title", ".reason", ".answer .prose", ".reasoning .prose", ".argument pre"):
        expect(page.locator(selector)).to_have_text(MARKUP)
    expect(page.locator(".assistant > .prose")).to_have_text(f"{MARKUP} ⟨U+D800⟩⟨U+0000⟩⟨U+202E⟩")
    expect(page.locator("b, img")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_the_policy_admits_only_the_pages_own_code(show, two_runs):
    page = show(*two_runs)
    policy = page.locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-") and "unsafe" not in policy
    refusal = "() => { try { document.body.innerHTML = '<b></b>' } catch (error) { return error.name } }"
    assert page.evaluate(refusal) == "TypeError"


def test_formulas_can_neither_link_nor_cost_much(read):
    costly = [
        r"\def\a{\a\a}\a",
        r"\begin{alignedat}{999999999}a\end{alignedat}",
        r"\begin{aligned at}{999999999}a\end{aligned at}",
        r"\begin{matrix}" + "a&" * 900 + r"\end{matrix}",
        r"\sqrt{" * 200 + "x" + "}" * 200,
    ]
    untrusted = [r"\href{other.html}{x}", r"\includegraphics{x.png}", r"\htmlId{raw}{x}", r"\rule{9999em}{9999em}"]
    page = read(reply=" ".join(f"${each}$" for each in costly + untrusted))
    expect(page.locator(".assistant .typeset")).to_have_count(len(untrusted))
    expect(page.locator(".as-text")).to_have_text([f"${each}$" for each in costly])
    expect(page.locator(".assistant :is(a, img, [id])")).to_have_count(0)
    assert 100 < page.locator(".typeset [class*=rule]").bounding_box()["height"] < 300


def test_a_huge_reply_is_shown_a_part_at_a_time(read):
    page = read(reply="First. " + "A line with $x^2$ in it, and some more words.\n" * 90_000 + "Last.")
    turn = page.locator(".assistant")
    expect(turn.locator(".katex").first).to_be_visible()
    text, formulas = turn.text_content(), turn.locator(".formula").count()
    assert "First." in text and text.endswith("Last.") and len(text) < 100_000
    assert turn.locator(".katex").count() < formulas / 2
    turn.get_by_text("Show more").click()
    assert turn.locator(".formula").count() > 2 * formulas


def test_ten_thousand_episodes_build_few_elements_and_all_can_be_reached(show, tmp_path):
    episodes = [episode(f"t{n // 8}", sample=n % 8, reply=f"Reply {n}.") for n in range(10_000)]
    page = show(folder(tmp_path / "run", episodes))
    shown = page.locator(".cell").count()
    assert 0 < shown < 2000
    page.locator("#grid .more").click()
    assert page.locator(".cell").count() > shown
    page.fill("#task-filter", "t1249")
    page.locator(".cell").last.click()
    expect(page.locator(".assistant .prose")).to_have_text("Reply 9999.")


def test_runs_with_nothing_to_score(show, tmp_path):
    empty = folder(tmp_path / "empty", [], planned=5)
    expect(show(empty).locator("h1")).to_have_text("No episodes yet")
    page = show(folder(tmp_path / "ungraded", [episode(status="ungraded")]), empty)
    expect(page.locator(".score")).to_contain_text("No graded episodes")
    expect(page.locator("#differences")).to_contain_text("no graded task in common")
    expect(page.locator(".cell")).to_have_text(["∅"])


def test_shaped_rewards_widen_the_axis(show, tmp_path):
    page = show(folder(tmp_path / "run", [episode(reward=-1), episode("t2", reward=3)]))
    expect(page.locator(".axis span")).to_have_text(["−1", "0", "1", "2", "3"])


def test_a_reward_that_is_not_a_number_is_named(read):
    page = read(reward=float("nan"))
    expect(page.locator(".reward")).to_have_text("reward not finite")
    expect(page.locator(".score")).to_contain_text("A reward is not finite")


def test_a_recording_with_a_torn_last_line(show, tmp_path):
    with RecordEpisodes(gym.make(AIME, split="generated", level=1, executor="local"), tmp_path) as env:
        env.reset(seed=0)
        env.step(tool_call("answer", answer=(reference := env.unwrapped.task.reference)))
    with (tmp_path / records.EPISODES_FILE).open("a") as file:
        file.write('{"env": "math_')
    page = show(tmp_path)
    expect(page.locator(".run")).to_contain_text("Generated tasks")
    page.locator(".cell").click()
    expect(page.locator(".outcome")).to_have_text("correct")
    expect(page.locator(".argument .prose")).to_have_text(reference)


def test_a_code_answer_is_code_and_the_rules_are_folded(read):
    with gym.make(HORIZON, split="generated", level=1, executor="local") as env:
        prompt, _ = env.reset(seed=0)
    page = read(env=HORIZON, messages=[{"role": "user", "content": prompt}], answer="x_1 = 2")
    expect(page.locator(".answer pre")).to_have_text("x_1 = 2")
    expect(page.locator(".problem")).not_to_contain_text("submit_solution")
    page.get_by_text("Tools and instructions").click()
    expect(page.locator(".problem")).to_contain_text("submit_solution")


def test_no_key_and_no_path_of_the_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/someone")
    settings = {
        "keywords": {"data": "/srv/private/mine.csv"},
        "regraded_from": "/srv/private/earlier",
        "model": {"max_tokens": 99, "extra_body": {"api_key": "made-up-key"}},
    }
    output = f"{sys.prefix}/lib/x.py /home/someone/y.py {tmp_path}/z.py /app/answer.txt"
    path = write(folder(Path("run"), [episode(reply=output, reason="/srv/private/mine.csv")], settings=settings))
    data = data_of(path)
    assert all(kept in data for kept in ("/mine.csv", "/earlier", "~/y.py", "/app/answer.txt", '"99"'))
    secrets = ["made-up-key", "private", "someone", str(tmp_path), str(ROOT)]
    assert [each for each in secrets if each in data + path.read_text(encoding="utf-8")] == []


def test_episodes_that_came_after_the_scores_are_left_out(tmp_path):
    run = folder(tmp_path / "run", [episode("early")])
    scores = read_scores(run)
    with (run / records.EPISODES_FILE).open("ab") as file:
        file.write(episode("later").line())
    write_report([run], [scores], tmp_path / "report.html")
    assert "early" in (data := data_of(tmp_path / "report.html")) and "later" not in data


def test_writing_holds_few_transcripts_in_memory(tmp_path):
    run = folder(tmp_path / "run", (episode(f"t{n}", reply=os.urandom(50_000).hex()) for n in range(200)))
    write(folder(tmp_path / "warm", [episode()]))
    scores = read_scores(run)
    tracemalloc.start()
    try:
        write_report([run], [scores], run / "report.html")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (run / "report.html").stat().st_size / 2


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("run/run.json/report.html", "can't be written"),
        ("run", "is a folder"),
        ("run/episodes.jsonl", "part of the run"),
        ("x" * 300, "can't be written"),
    ],
    ids=["inside a file", "folder", "the run itself", "refused by the system"],
)
def test_a_bad_path_is_explained(tmp_path, name, complaint):
    with pytest.raises(MathGymError, match=complaint):
        write(folder(tmp_path / "run", [episode()]), path=tmp_path / name)


def test_a_failed_write_leaves_the_old_report(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    run = folder(tmp_path / "run", [episode()])
    (run / "report.html").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(MathGymError, match="No space left"):
        write(run)
    assert (run / "report.html").read_text() == "old"
    assert sorted(os.listdir(run)) == ["episodes.jsonl", "report.html", "run.json"]


def test_every_asset_is_package_data():
    package = ROOT / "math_gym" / "run" / "report"
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]
    matched = {path for pattern in listed["math_gym.run.report"] for path in package.glob(pattern)}
    assert matched == {path for path in (package / "assets").rglob("*") if path.is_file()}
