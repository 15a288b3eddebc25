"""The report's page, in a real Chromium."""

import json
import random
import re
import shutil

import gymnasium as gym
import pytest
from playwright.sync_api import expect, sync_playwright

from math_gym import read_scores, tool_call
from math_gym.episode.registry import STANDARD, env_id
from math_gym.run import records
from math_gym.wrappers import RecordEpisodes
from support import ROOT
from support.reports import AIME, HORIZON, episode, folder, write

MARKUP = '</script><!--<script>window.ran = 1</script><img src="x.png" onerror="window.ran = 1"><b>bold</b>'


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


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
    """Opens the report of some folders. The test fails if the page throws, logs, or asks for another file."""
    opened, requests, errors = set(), [], []
    listeners = {"request": lambda request: requests.append(request.url), "pageerror": lambda e: errors.append(e)}
    listeners["console"] = lambda message: errors.append(message.text)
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
    expect(page.locator(".badge.warning")).to_have_text(["Unfinished: 7 of 9 episodes"])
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
    expect(page.locator(".chip").first).to_be_focused()
    expect(cells).to_have_count(10)
    page.select_option("#policy-filter", "other")
    expect(cells).to_have_text(["◐"])


def test_a_narrow_page_fits_and_works_by_keyboard(show, two_runs):
    page = show(*two_runs, width=390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.focus("#task-filter")
    press(page, "Tab", "End", "ArrowLeft", "ArrowUp", "Home", "ArrowRight", "ArrowRight", "Enter")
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
    expect(page.locator(".verdict")).to_contain_text("incorrectreward 0")
    expect(page.locator(".reason p")).to_have_text("They differ.")
    expect(page.locator(".submission .mfrac, .call .mfrac")).to_have_count(2)
    expect(page.locator(".problem annotation")).to_have_text("1")
    expect(page.locator(".reasoning .prose")).to_have_text(["Try code.", "Opened by the template.", "Now submit."])
    unread = "A call, as written"
    expect(page.locator(".call-name")).to_have_text(["Call python", "Call python", unread, "Call answer", unread])
    assert page.locator(".argument pre").first.text_content() == code
    expect(page.locator(".output pre")).to_have_text(["printed $x$", "Submitted.", "17"])
    expect(page.locator(".cut-off-note")).to_contain_text("Out of tokens.")


def test_markup_stays_text_wherever_it_is(show, tmp_path):
    reply = f"<think>{MARKUP}</think>{MARKUP} \ud800\0\u202e {tool_call('python', code=MARKUP)}"
    fields = dict.fromkeys(("policy", "reason", "answer", "reference", "finish_reason"), MARKUP) | {
        "groups": {"exam": MARKUP}
    }
    episodes = [episode(MARKUP, reply=reply, **fields), episode(env=MARKUP)]
    page = show(folder(tmp_path / "<b>", episodes, settings={"split": MARKUP}))
    page.get_by_text("All settings").click()
    page.get_by_label(MARKUP).click()
    for selector in (
        "#transcript-title",
        ".reason p",
        ".reference pre",
        ".submission pre",
        ".reasoning .prose",
        ".argument pre",
    ):
        expect(page.locator(selector)).to_have_text(MARKUP)
    expect(page.locator(".assistant > .prose")).to_have_text(f"{MARKUP} ⟨U+D800⟩⟨U+0000⟩⟨U+202E⟩")
    expect(page.locator("b, img")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_the_policy_admits_only_the_pages_own_code(tab, two_runs):
    page = tab  # unwatched, since a refusal is logged
    page.goto(write(*two_runs).as_uri())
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
    expect(turn.locator(".piece").nth(1)).to_be_focused()


def test_ten_thousand_episodes_build_few_elements_and_all_can_be_reached(show, tmp_path):
    episodes = [episode(f"t{n // 8}", sample=n % 8, reply=f"Reply {n}.") for n in range(10_000)]
    page = show(folder(tmp_path / "run", episodes))
    shown = page.locator(".cell").count()
    assert 0 < shown < 2000
    page.locator("#grid .more").click()
    expect(page.locator(".cell").nth(shown)).to_be_focused()
    page.fill("#search", "reply 999")
    expect(page.locator("#count")).to_have_text("11 of 10,000 episodes")
    page.locator(".cell").last.click()
    expect(page.locator(".assistant .prose")).to_have_text("Reply 9999.")
    page.goto(page.url.replace("search=reply+999&", ""))
    page.reload()
    expect(page.locator("#position")).to_have_text("10,000 of 10,000")
    hold_left = """(sheet) => {
        const held = Array.from({ length: 99 }, () => new KeyboardEvent("keydown", { key: "ArrowLeft", repeat: true }));
        held.forEach((event) => sheet.dispatchEvent(event));
    }"""
    page.locator("#transcript").evaluate(hold_left)
    expect(page.locator("#position")).to_have_text(re.compile(r"9,99\d of"))
    page.keyboard.press("Escape")
    expect(page.locator("#episodes")).to_be_focused()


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
    expect(page.locator(".argument pre")).to_have_text(reference)


def test_a_code_answer_is_code_and_the_rules_are_folded(read):
    with gym.make(HORIZON, split="generated", level=1, executor="local") as env:
        prompt, _ = env.reset(seed=0)
    page = read(env=HORIZON, messages=[{"role": "user", "content": prompt}], answer="x_1 = 2")
    expect(page.locator(".submission pre")).to_have_text("x_1 = 2")
    expect(page.locator(".problem")).not_to_contain_text("submit_solution")
    page.get_by_text("Tools and instructions").click()
    expect(page.locator(".problem")).to_contain_text("submit_solution")


def test_a_folder_from_the_first_release(show, tmp_path):
    page = show(shutil.copytree(ROOT / "tests" / "released" / "run", tmp_path / "run"))
    expect(page.locator(".cell")).to_have_count(12)
    page.locator(".cell").first.click()
    expect(page.locator(".reference")).to_contain_text("None is recorded.")
    expect(page.locator(".costs")).to_have_text([""])


def test_reference_submission_and_reason_stand_side_by_side(show, tmp_path):
    typeset = {
        r"\frac{1}{2}": [r"\displaystyle \frac{1}{2}"],
        r"5% of \pi": [r"\displaystyle 5\% of \pi"],
        r"$5% + x$ or $6\%$": [r"5\% + x", r"6\%"],
        **{loose: [] for loose in ("2^10", "2^(n+1)", "10^-3", "$a_12$", "**2** - 1")},
    }
    episodes = [episode(sample=n, answer=answer, reference="2^{10}") for n, answer in enumerate(typeset)]
    page = show(run := folder(tmp_path / "run", episodes))
    page.locator(".cell").first.click()
    for answer, formulas in typeset.items():
        expect(page.locator(".submission pre")).to_have_text(answer)
        expect(page.locator(".formula:not(.typeset, .as-text)")).to_have_count(0)
        assert page.locator(".submission annotation").all_text_contents() == formulas
        page.keyboard.press("ArrowRight")
    expect(page.locator(".reference :is(pre, annotation)")).to_have_text(["2^{10}", r"\displaystyle 2^{10}"])
    boxes = [page.locator(each).bounding_box() for each in (".reference", ".submission", ".reason")]
    assert len({box["y"] for box in boxes}) == 1 and boxes[0]["x"] < boxes[1]["x"] < boxes[2]["x"]

    write(run, references=False)
    page.reload()
    expect(page.locator(".reference")).to_contain_text("Left out of this report.")
    expect(page.locator(".left-out")).to_contain_text("A correct submission still gives its reference away")


def test_tokens_and_cut_offs_are_shown(show, tmp_path):
    costs = {"prompt_tokens": 100, "seconds": 2.5}
    episodes = [
        episode("t1", "unanswered", cut_off=True, completion_tokens=4096, finish_reason="length", **costs),
        episode("t2", completion_tokens=1000, **costs),
    ]
    page = show(folder(tmp_path / "run", episodes))
    expect(page.locator(".notes strong")).to_have_text(["2,548", "100", "2.5"])
    expect(page.locator(".notes")).to_contain_text("Cut off at a token limit, and scored 0: 1 episode.")
    page.locator(".cell").first.click()
    figures = ["4,096 tokens written", "100 tokens read", "2.5 s", "finish reason length"]
    expect(page.locator(".verdict .costs > span")).to_have_text(figures)


def test_the_standard_mean_and_what_ungraded_episodes_could_do(show, tmp_path):
    episodes = [episode(env=env_id(name)) for name in STANDARD] + [episode("t2", "ungraded")]
    card = show(folder(tmp_path / "run", episodes)).locator("#scores .card").first
    expect(card.locator("h3, .figure strong")).to_have_text(["mean of six", "1.000"])
    expect(card).to_contain_text("the mean could be from 0.917 to 1.000")


def test_two_runs_of_one_policy_are_compared_in_words_and_by_task(show, tmp_path):
    def run(name, solved, fingerprint="same"):
        episodes = [episode(f"t{n}", "correct" if n in solved else "incorrect", problem_hash=str(n)) for n in range(30)]
        return folder(tmp_path / name, episodes, fingerprints={AIME: fingerprint})

    page = show(run("old", [0]), run("better", range(1, 25)), run("alike", [1]), run("other", [2], "changed"))
    expect(page.locator(".conclusion")).to_contain_text(["significantly better", "not significant", "different data"])
    expect(page.locator(".significant")).to_have_count(1)
    summaries = page.locator(".differing summary")
    expect(summaries).to_have_text(["25 tasks differ: 24 better, 1 worse", "2 tasks differ: 1 better, 1 worse"])
    summaries.last.click()
    expect(page.locator(".differing .task")).to_have_text(["t0−1.001.00✓0.00✕", "t1+1.000.00✕1.00✓"])
    press(page, "Tab", "ArrowDown", "Enter")
    expect(page.locator("#position")).to_have_text("3 of 4")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#episode=alike/AIME2025/model/t1/0$"))
    page.keyboard.press("Escape")
    expect(page.locator(".differing .cell").last).to_be_focused()


def test_search_finds_text_in_any_part_of_a_transcript(show, tmp_path):
    filler = "Some words.\n" * 9000
    episodes = [
        episode("deep", reply={"content": "", "reasoning": f"{filler}By VIÈTE, done.\n{filler}Viète again."}),
        episode("quoted", "incorrect", reply='Use "Viète" on $\\frac{a}{b}$ (twice).'),
        episode("verdict", reference="viète"),
        episode("without", reply=filler * 3),
    ]
    page = show(folder(tmp_path / "run", episodes))
    page.keyboard.press("/")
    for text, tasks in {r"\frac{a}{b}$ (": ["quoted"], 'te" on': ["quoted"], "assistant": []}.items():
        page.locator(":focus").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".task-id")).to_have_text(tasks)
    page.fill("#search", "viète")
    expect(page.locator(".match mark")).to_have_text(["VIÈTE", "Viète", "viète"])
    page.click("[data-status=correct]")
    expect(page.locator("#count")).to_have_text("2 of 4 episodes")
    page.locator(".match").first.click()
    expect(page.locator("mark.current")).to_have_text("VIÈTE")
    expect(page.locator("mark.current")).to_be_in_viewport()
    page.keyboard.press("n")
    expect(page.locator("mark.current")).to_have_text("Viète")
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_markdown_is_rendered(read):
    reply = (
        "## Plan\n- **Let $a_1 * b_1$** be *odd*\n  - so `x*y`\n\n3. third\n7. seventh\n"
        "   ```python\n   if $x$:\n       pass\n   ```\n\n---\n"
        "| n | $|n|$ |\n|---|---|\n| -1 | 1 |\n\n> Note that\n> $$\n> a\n> - b\n> $$\n\n$$\nx\n- y\n$$"
    )
    turn = read(reply=reply).locator(".assistant")
    expect(turn.locator("annotation")).to_have_text(["a_1 * b_1", "|n|", "a - b", "x - y"])
    expect(turn.locator("h5, em, ul ul code, td")).to_have_text(["Plan", "odd", "x*y", "-1", "1"])
    expect(turn.locator("ul > li strong .katex, hr, blockquote .katex")).to_have_count(3)
    assert turn.locator("ol > li").evaluate_all("items => items.map(item => item.value)") == [3, 7]
    assert turn.locator("ol .code").text_content() == "if $x$:\n    pass"


def test_markdown_neither_changes_mathematics_nor_links(read):
    texts = [
        "a*b*c and 2**3 + 4**5 and (a+b)*(c+d)*(e+f) and 2 * 3 * 4",
        "*note z^* and (a)_1 + _b_ and __init__",
        r"\{1\} \\ \, &lt; ~~x~~",
        "x\n+ 2y\n> 0\n>= 1\n=\n# of ways",
        "| a | b |\n|---|---|\n| |x| | 2 |",
        "[f](x) ![alt](image.png) [run](javascript:window.ran=1) <other:page> <a href=x>y</a>",
        "[1]: a-note",
        r"Answer within \boxed{}.",
    ]
    page = read(messages=[{"role": "assistant", "content": text} for text in texts])
    assert page.locator(".assistant .markdown").all_text_contents() == texts
    expect(page.locator(".markdown :not(p, .line)")).to_have_count(0)


def test_no_mix_of_markup_loses_a_word(read):
    marks = [*"*_#>|-+`$\n\n\n   ", "**", "```", "\n- ", "\n|---|---|\n", r"\textit{", "}", r"\[", r"\]", "\x010\x02"]
    rng = random.Random(0)
    texts = ["".join(rng.choice([rng.choice(marks)] * 3 + [f"w{n}."]) for n in range(50)) for _ in range(60)]
    # A fence's first line names its language, and is not shown.
    texts = [text.replace("```", "```\n") for text in texts]
    texts += [unit * 3000 + "w0." for unit in ("`", "> ", "- ", "*a ", r"\emph{", r"\(", r"\begin{a}")]
    page = read(messages=[{"role": "assistant", "content": text} for text in texts])
    for text, shown in zip(texts, page.locator(".assistant").all_text_contents(), strict=True):
        assert set(re.findall(r"w\d+\.", text)) <= set(re.findall(r"w\d+\.", shown)), text


def test_the_latex_of_competition_problems(read):
    problem = (
        r"A \textit{greedy $n$-gon} costs \$5: \begin{itemize} \item Find $\wideparen{DE}$."
        r"\item \begin{enumerate} \item One. \item \textbf{Two}. \end{enumerate} \end{itemize}"
        r"\begin{eqnarray*} a &=& b \end{eqnarray*} \begin{tikzpicture} \draw ($(B)!0.5!(C)$); \end{tikzpicture}"
    )
    # These would make KaTeX write to the console, or break the page's policy.
    noisy = r"$\vec{a} \pmb{b} \fcolorbox{red}{red}{c} \message{d} ☃ \text{€}$"
    shown = read(messages=[{"role": "user", "content": problem + noisy}]).locator(".problem")
    expect(shown.locator(".typeset")).to_have_count(4)
    expect(shown.locator("em")).to_contain_text("greedy")
    expect(shown).to_contain_text("costs $5:")
    expect(shown.locator("ul > li")).to_have_count(2)
    expect(shown.locator("ul ol > li")).to_have_text(["One.", "Two."])
    expect(shown.locator("ul .katex svg").first).to_be_visible()
    shown.get_by_text("Source of a diagram").click()
    expect(shown.locator("pre")).to_contain_text(r"\draw ($(B)!0.5!(C)$);")


def test_real_aime_problems_show_no_latex_commands(read, mirror):
    with gym.make(AIME, split="test", executor="local") as env:
        prompts = [task.problem for task in env.unwrapped.tasks]
    prompts = [each for each in prompts if re.search("itemize|textit|wideparen", each)]
    page = read(messages=[{"role": "user", "content": each} for each in prompts])
    expect(page.locator(".problem")).to_have_count(3)
    for problem in page.locator(".problem").all():
        problem.scroll_into_view_if_needed()
        expect(problem.locator(".formula:not(.typeset)")).to_have_count(0)
        assert "\\" not in problem.inner_text()
    expect(page.locator(".problem li")).to_have_count(3)


def test_a_link_names_its_episode_in_any_report_that_has_it(show, tmp_path):
    odd = "a/b &c=#%é\ud800"
    wanted = [episode(odd, reply="First."), episode(odd, reply="Again.")]
    page = show(run := folder(tmp_path / "run", wanted))
    page.locator(".cell").last.click()
    expect(page.locator(".assistant .prose")).to_have_text("Again.")
    link = page.url
    (run / records.EPISODES_FILE).write_bytes(b"".join(each.line() for each in [episode("a"), *wanted]))
    write(folder(tmp_path / "other", [episode(odd)]), run, path=run / "report.html")
    page.reload()
    expect(page.locator(".assistant .prose")).to_have_text("Again.")

    address = link.split("#")[0]
    page.goto(f"{address}#episode=run/AIME2025/model/a/0")
    expect(page.locator("#transcript-title")).to_have_text("a")
    page.goto(f"{address}#episode=run/AIME2025/model/gone/0")
    expect(page.get_by_role("alert")).to_have_text("This report has no episode named run/AIME2025/model/gone/0.")
    expect(page.locator("#transcript")).to_be_hidden()


def test_back_closes_a_transcript_and_restores_the_menus(show, two_runs):
    page = show(*two_runs)
    sheet, cells = page.locator("#transcript"), page.locator(".cell")
    page.select_option("#env-filter", "AIME2025")
    page.click("[data-status=correct]")
    page.get_by_role("link", name="Episodes").click()
    cells.first.click()
    expect(sheet).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#env=AIME2025&status=correct&episode=first/AIME2025/model/t1/1$"))
    page.go_back()
    expect(sheet).to_be_hidden()
    expect(cells.nth(1)).to_be_focused()
    page.go_forward()
    expect(page.locator("#position")).to_have_text("2 of 6")
    page.click("#close")
    expect(sheet).to_be_hidden()

    page.goto("about:blank")
    page.go_back()
    expect(cells).to_have_count(6)
    expect(page.locator("#env-filter")).to_have_value("AIME2025")
    cells.first.focus()
    page.go_back()
    expect(cells).to_have_count(9)
    expect(cells.first).to_be_focused()
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    page.go_back()
    expect(page.locator("#env-filter")).to_have_value("All environments")


def test_raw_text_keeps_its_place(read):
    steps = [
        rf"Step {n}: $$\sum_{{k=1}}^{{{n}}} \frac{{1}}{{k}}$$" if n < 60 else f"Step {n}: end." for n in range(300)
    ]
    page = read(reply={"content": "Done.", "reasoning": "\n\n".join(steps)})
    page.click(".reasoning summary")
    page.get_by_text("Step 70:").evaluate("node => node.scrollIntoView()")
    at_top = """() => {
        const top = (node) => node.getBoundingClientRect().top;
        const edge = top(document.getElementById("transcript-body"));
        return [...document.querySelectorAll(".reasoning .line")].find((mark) => top(mark) >= edge).dataset.line / 2;
    }"""
    page.check("#raw")
    expect(page.locator(".reasoning pre")).to_contain_text(steps[0])
    assert page.evaluate(at_top) == pytest.approx(70, abs=1)
    page.keyboard.press("r")
    expect(page.locator(".reasoning pre")).to_have_count(0)
    assert page.evaluate(at_top) == pytest.approx(70, abs=1)
    expect(page.locator("#raw")).to_be_focused()
