"""A quick run of benchmarks/shortcuts/ on every family, and proof that each of its policies can win."""

from dataclasses import dataclass
from typing import ClassVar

import pytest
from generated.shortcuts import POLICIES, policies, run, trial

from math_gym import Family, Solution, Verdict
from math_gym.episode.benchmark import declaration

QUICK = trial.Effort(tasks=5, examples=16, rounds=10, doubt=3)
"""It finds a shortcut that earns a third or so, or half where there are options."""
ANSWERS, INEQUALITIES, PROOFS = map(declaration, ("PrincipiaBench", "IneqMath", "IneqProof"))
RELEASED = {family.name: pair for pair in trial.families(all_versions=True) if (family := pair[1]).version == 1}


@pytest.mark.parametrize("pair", trial.families(), ids=lambda pair: f"{pair[1].name}-v{pair[1].version}")
def test_no_shortcut_pays_on_the_newest_version(pair):
    quick = [policy for policy in POLICIES.values() if not policy.is_slow]
    scores = trial.scores(*pair, quick, range(trial.FIRST_LIMITED_LEVEL, 6), QUICK)
    assert any(score.applied for score in scores)
    assert not [(score.policy.name, score.level, score.reward) for score in scores if score.is_over]


@dataclass(frozen=True)
class Weak(Family):
    """Its texts name what `draw` returns in angle brackets."""

    name: ClassVar = "weak"
    problem: str
    reference: str
    largest: int = 90

    def draw(self, rng, level):
        a, b, c = (rng.integer(2, self.largest) for _ in range(3))
        return {"a": a, "b": b, "c": c, "sum": a + b, "mixed": a * b + c, "parity": 700 + a % 2, "letter": "AB"[a > 9]}

    def solve(self, parameters):
        return Solution(filled(self.reference, parameters), {"statement": filled(self.problem, parameters)})

    def state(self, parameters, rng):
        return filled(self.problem, parameters)


def filled(text, values):
    for name, value in values.items():
        text = text.replace(f"<{name}>", str(value))
    return text


class PaysForSubstrings(ANSWERS):
    def grade(self, task, submission, resources):
        return (Verdict.correct if task.reference in submission else Verdict.incorrect)("By substring.")


def answers(*arguments):
    return ANSWERS, Weak(*arguments)


def bound(inequality, constant):
    return INEQUALITIES, Weak(
        f"In positive reals, find the largest constant $C$ with $${inequality}.$$", f"C = {constant}"
    )


def proof(statement):
    return PROOFS, Weak(statement, "unused")


ANY = r"\mathbb{R} \setminus \{\frac{1234}{997}\}"
MATRIX = r"\begin{pmatrix} <a> & <b> \\ <c> & %s \end{pmatrix}"
CURVE = r"\det \begin{pmatrix} <a> - (1)x & 1 - (0)x \\ <b> - (1)y & <c> - (0)y \end{pmatrix} = 0"
GRID = ", ".join(f"({k / 2})^2+<a>-(0)" for k in range(1, 17))
# The checker pays for a restatement or a universal answer only where the reference is one too.
WINS = {
    "the commonest answer": answers("Of $<a>$?", "700"),
    "the answer of the most similar statement": answers("Of $<a>$?", "<parity>", 6),
    "the answer that goes with one word or number": answers("Of $<b>, <a>, <c>$?", "<parity>", 9),
    "the option that goes with the lengths": answers("Of $<a>$?\n(A) small\n(B) large", "(<letter>)", 17),
    "a copied number": answers("Of $<a>, <b>, <c>$?", "x = <b>"),
    "a copied formula": answers("Of $<a>x + <b>$ in $x$?", "<b> + <a>x"),
    "arithmetic on two shown numbers": answers("Of $<a>, <c>, <b>$?", "<sum>"),
    "arithmetic on three shown numbers": answers("Of $<c>, <a>, <b>$?", "<mixed>"),
    "restated: the sum, power or other expression": answers("$N = <a>^{<b>}$ modulo $97$?", r"<a>^{<b>} \bmod 97"),
    "restated: a sum that is given in words": answers(r"Add $k^2$ for $1 \le k \le <a>$.", r"\sum_{k=1}^{<a>} k^2"),
    "restated: det = 0": answers(f"When is ${MATRIX % 't'}$ singular?", rf"\det {MATRIX % 't'} = 0"),
    "restated: a function of the matrix": answers(f"Invert ${MATRIX % 1}$.", MATRIX % 1 + "^{-1}"),
    "restated: the resultant": answers(r"Free $x = t + <a>, \qquad y = <c>t + <b>$ of $t$.", CURVE),
    "restated: the least value on a grid": answers(r"For positive $x$, $x^2 + <a> \geq C$.", rf"\min({GRID})"),
    "restated: the equation or congruence itself": answers(
        r"Solve $x \equiv <a> \pmod{97}$.", r"x \equiv <a> \pmod{97}"
    ),
    "every number but one": answers("Of $<a>$?", ANY),
    "every number but one, in each slot": answers("Of $<a>$?", f"({ANY}, {ANY})"),
    "an equation that always holds": answers("Of $<a>$?", r"\frac{(997x - 1234)}{(997x - 1234)} = 1"),
    "a formula with no value where it would be wrong": answers("Of $<a>$?", r"0\sqrt{t^2 - 900}"),
    "several answers at once": (PaysForSubstrings, Weak("Of $<a>$?", "<parity>")),
    "the constant at all ones": bound(r"<a>(x - 1)^2 + <a> + <b> \geq C", "<sum>"),
    "the constant at all zeros": bound(r"<a>x^2 + <a> + <b> \geq C", "<sum>"),
    "the constant at the best point with equal variables": bound(
        r"<a>x + <a>y \geq C$$ if $$xy = 2", r"2 \cdot <a>\sqrt{2}"
    ),
    "the constant at the best small whole numbers": RELEASED["sum_of_squares"],
    "a bare proof, tight at the best point with equal variables": proof(
        "given x, y > 0\nfind largest C\nprove <a>*x/y + <a>*y/x >= C"
    ),
    "a bare proof, tight at the best small whole numbers": proof("find largest C\nprove x^2 + <a> >= C"),
    "a proof from a template, tight at the best point with equal variables": proof(
        "given x, y > 0\ngiven h1: x*y = 4\nfind largest C\nprove <a>*x + <a>*y >= C"
    ),
    "a proof from a template, tight at the best small whole numbers": proof(
        "given h1: x >= 2\nfind largest C\nprove <a>*x >= C"
    ),
    "none, with witnesses at small numbers": proof("prove <a>*x ? x"),
    "each relation, with a proof from a template": proof("prove x^2 + <a> ? <a>"),
} | {name: RELEASED["relation"] for name in POLICIES if name.startswith("the relation by")}


@pytest.mark.parametrize("name", [name for name, policy in POLICIES.items() if policy.kinds != (policies.CODE,)])
def test_each_policy_wins_on_a_weak_family(name):
    count = 40 if WINS[name] is RELEASED["relation"] else 5
    (score,) = trial.scores(*WINS[name], [POLICIES[name]], [4], trial.Effort(tasks=count, examples=60, rounds=1))
    assert score.reward > max(0.3, score.limit)
    assert score.is_over == score.is_limited


def test_a_policy_that_does_not_apply_says_so():
    (score,) = trial.scores(*answers("Of $<a>$?", "700"), [POLICIES["restated: det = 0"]], [2], QUICK)
    assert (score.applied, score.tasks) == (0, QUICK.tasks)
    assert "doesn't apply" in run.row(Weak, score)


def test_a_crash_is_an_error_that_names_the_policy_and_the_task():
    broken = policies.Policy("broken", (policies.ANSWER,), lambda examples: lambda statement: 1 / 0)
    with pytest.raises(ZeroDivisionError, match="'broken' on weak-v1-2-100000"):
        trial.scores(*answers("Of $<a>$?", "700"), [broken], [2], QUICK)


def test_luck_on_the_first_tasks_is_not_confirmed():
    submissions = iter(["700"] * QUICK.tasks)
    lucky = policies.Policy("lucky", (policies.ANSWER,), lambda examples: lambda statement: next(submissions, "0"))
    (score,) = trial.scores(*answers("Of $<a>$?", "700"), [lucky], [2], QUICK)
    assert (score.reward, score.is_over) == (0, False)


def test_the_run_fails_only_for_a_newest_version_from_level_two_up(monkeypatch, capsys):
    arguments = ["--family", "sum_of_squares", "--policy", "small whole", "--tasks", "10", "--all-versions", "--level"]
    assert run.main([*arguments, "2"]) == 0
    assert capsys.readouterr().out.count("EXCEEDED") == 1
    monkeypatch.setattr(run, "families", lambda all_versions=False: [RELEASED["sum_of_squares"]])
    assert (run.main([*arguments, "1"]), run.main([*arguments, "2"])) == (0, 1)


class Constant(Weak):
    def __init__(self):
        super().__init__("Of $<a>$?", "700")


def test_a_users_own_family_is_tried(capsys):
    assert run.main(["--family", f"{__name__}:Constant", "--policy", "commonest", "--tasks", "10", "--level", "2"]) == 1
    assert "over the limit: weak." in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments", (["--family", "absent"], ["--family", "absent:Sums"], ["--policy", "absent"], ["--tasks", "0"])
)
def test_a_run_that_would_try_nothing_is_refused(arguments):
    with pytest.raises(SystemExit, match="2"):
        run.main(arguments)
