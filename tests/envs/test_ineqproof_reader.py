"""From IneqMath's wording to formal statements."""

import random
import re

import pytest

from math_gym.envs.ineqproof import NotUnderstood, read_statement

POSITIVE = "Let $a, b, c > 0$."
FILL_IN = "Determine the correct inequality relation to fill in the blank."


def bound(setting=POSITIVE, goal=r"a + b \geq C", extreme="largest", scope="$a, b$"):
    return (
        f"{setting} Find the {extreme} constant $C$ such that the following inequality holds for all {scope}:\n"
        f"$$\n{goal}.\n$$"
    )


def relation(left="a", setting=POSITIVE):
    return f"{setting} Consider the following inequality:\n$$\n{left} \\quad () \\quad 1.\n$$\n\n{FILL_IN}"


def test_a_bound():
    text = bound("Let $a, b$ be positive real numbers such that $a+b=2$.", r"\frac{1}{a}+\frac{1}{b} \geq C")
    assert read_statement(text) == "given a, b > 0\ngiven h1: a + b = 2\nfind largest C\nprove 1/a + 1/b >= C"


def test_the_constant_is_called_c_whatever_the_problem_calls_it():
    assert read_statement(bound(goal=r"a \leq k b", extreme="least").replace("$C$", "$k$")).endswith("a <= C*b")


@pytest.mark.parametrize(
    ("setting", "givens"),
    [
        (r"Let $a \in \mathbb{R}$.", ""),
        (r"Let $a, b \in \mathbb{R}^{+}_0$.", "a, b >= 0"),
        (r"For \(a, b \in \mathbb{R}^+\),", "a, b > 0"),
        ("Let $a > 4$.", "a > 0; h1: a > 4"),
        (r"Let $a \geq 1$.", "a > 0; h1: a >= 1"),
        ("Let $a > -1$.", "h1: a > -1"),
        ("Let $a < 0$.", "h1: a < 0"),
        (r"Let $a \in [0, 1)$.", "a >= 0; h1: a < 1"),
        (r"Let $a \in (-1, +\infty)$.", "h1: a > -1"),
        (r"Let $a \geq b > c \geq 0$.", "a, b > 0; c >= 0; h1: a >= b; h2: b > c"),
        (r"Let $0 < a, b \leq 1$.", "a, b > 0; h1: a <= 1; h2: b <= 1"),
        (r"Let $a, b \geq 0, c > 0$.", "c > 0; a, b >= 0"),
        ("Let $a, b$ be two non-zero real numbers.", "h1: a != 0; h2: b != 0"),
        ("Let $a$ and $b$ be real numbers different from 1.", "h1: a != 1; h2: b != 1"),
        (r"Let $a, b \geq 0$ be positive numbers.", "a, b > 0"),
        ("Given non-negative reals $a, b$ satisfying $$ab = k,$$ where $k > 0$,", "k > 0; a, b >= 0; h1: a*b = k"),
        ("Let $a, b > 0$. Let $u = ab$ and $u + a < 2$.", "a, b > 0; h1: a*b + a < 2"),
        (r"Let $a, b > 0$ and let $a = \max \{a, b\}$.", "a, b > 0; h1: a = max(a, b)"),
        ("Let $a, b, c$ be the sides of a triangle.", "a, b, c > 0; h1: a + b > c; h2: b + c > a; h3: c + a > b"),
    ],
)
def test_conditions(setting, givens):
    lines = read_statement(relation(setting=setting)).splitlines()
    assert "; ".join(line.removeprefix("given ") for line in lines[:-1]) == givens


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        ("2 a b^2c", "2*a*b^2*c"),
        (r"\frac{a}{b c}", "a/(b*c)"),
        (r"\frac{1}{2} a", "(1/2)*a"),
        (r"\frac{\frac{a}{b}}{\frac{b}{c}}", "(a/b)/(b/c)"),
        ("a - (b - c)", "a - (b - c)"),
        ("-a^2 + (-a)^2", "-a^2 + (-a)^2"),
        ("-(a + b)", "-(a + b)"),
        (r"\left(a^{2}\right)^{-3/2}", "(a^2)^(-3/2)"),
        (r"\sqrt{a}^3 \sqrt[3]{b} \cdot \sqrt[4]{c}", "sqrt(a)^3*cbrt(b)*root(c, 4)"),
        ("|a - b| |b - c| + 2|c|", "abs(a - b)*abs(b - c) + 2*abs(c)"),
        ("S = a + 0.5", "a + 0.5"),
        (r"2 \sum_{\text{cyc}} a^2 b + 1", "2*(a^2*b + b^2*c + c^2*a) + 1"),
        (r"\sum \frac{a}{b}", "a/b + b/c + c/a"),
        (r"\sum_{sym} a^2 b", "a^2*b + a^2*c + b^2*a + b^2*c + c^2*a + c^2*b"),
    ],
)
def test_formulas(latex, plain):
    assert read_statement(relation(latex)).splitlines()[-1] == f"prove {plain} ? 1"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (relation("1/2a"), "after a slash"),
        (relation(r"2\frac{1}{2}"), "mixed number"),
        (relation("a^10"), "`10`"),
        (relation("a 2"), "`2`"),
        (relation("a^b"), "exponent"),
        (relation("a^2^3"), r"`\^`"),
        (relation("[a]"), r"`\[`"),
        (relation(r"\{a\}"), "a formula holds"),
        (relation(r"\sin a"), "sin"),
        (relation(r"a + \cdots + c"), "cdots"),
        (relation("f(a)"), "what f is"),
        (relation("e^2"), "what e is"),
        (relation(r"\max(a)"), "one expression"),
        (relation("b = a"), "more than one relation"),
        (relation("(" * 2000 + "a" + ")" * 2000), "too deeply"),
        (relation(r"\sum a \sum b"), "of a sum"),
        (relation(r"\sum ab", "Let $a, b, c, d > 0$."), "runs over"),
        (relation(r"\sum_{cyc} ak", "Let $a, b, c, k > 0$."), "runs over"),
        (relation(r"\sum_{cyc} ax", "Let $a, b, c > 0$ and $x, y, z > 0$."), "runs over"),
        (relation(setting="Let $a$ be positive integers."), "not understood"),
        (relation(setting=r"Let $a \in \mathbb{N}$."), "mathbb"),
        (relation(setting=r"Let $a \in \mathbb{R}^2$."), "a formula holds"),
        (relation(setting=r"Let $a \in \mathbb{R}^{n}$."), "mathbb"),
        (relation(setting="Let $a > 0$ or $a < -1$."), "the words `or"),
        (relation(setting="Let $a, b$ be three real numbers."), "miscounted"),
        (relation(setting="Let $a + b > 1$ be real numbers."), "where names should"),
        (relation(setting="Let $a, b$ such that $a + b = 1$."), "what a is"),
        (relation(setting="Let $a, b$ be the sides of a triangle."), "three sides"),
        (relation(setting=r"Let $a, b, c, d > 0$ with $a \geq b, c \geq d$."), "a comma"),
        (relation(setting=r"Let $a, b, c > 0$ with $a \neq b \neq c$."), "a chain"),
        (relation(setting="Let $a > 0$ with $a () 2$."), "blank"),
        (relation(setting="Let $a > 0$ cost 1$.").replace("$$", "\\[", 1).replace("$$", "\\]"), "dollar"),
        (relation() + " Assume nothing.", "the words `assume"),
        (relation() + "\n\nOptions:\n\n(A) $<$", "the words `options"),
        (bound(scope="$a, b$ satisfying the triangle inequality"), "not understood"),
        (bound(scope="$a, x$"), "what x is"),
        (bound(setting="Let $a, b > 0$ with $a + b = C$."), "what C is"),
        (bound(setting="Let $a, b, C > 0$."), "also a variable"),
        (bound(setting="Let $a, b > 0$ and $u = C a$.", goal=r"u \leq b"), "abbreviation"),
        (bound().replace("$C$", "$C > 0$"), "not one name"),
        (bound(goal="a + b = C"), "not an inequality"),
        (bound(goal=r"a \geq b"), "not an inequality"),
        (bound(goal="a/b + b/a > C"), "strict"),
        (bound(goal="a, b"), "no relation"),
        (bound(extreme="optimal"), "not understood"),
        (bound(goal=r"a \geq \frac{b}{C}"), "linearly"),
        (bound(goal=r"a \geq (C + a)(C + b)"), "linearly"),
        (bound(goal=r"a \geq \sqrt{C b}"), "linearly"),
        (bound(extreme="smallest"), "no smallest"),
        (bound(goal=r"a \leq C (a^2 + \sqrt{b})"), "no largest"),
        (bound(goal=r"a - C b \leq 1"), "no largest"),
    ],
)
def test_what_is_unknown_or_has_two_readings_is_left_out(text, why):
    with pytest.raises(NotUnderstood, match=why):
        read_statement(text)


def test_a_direction_that_is_not_plainly_wrong_is_kept():
    assert "find largest C" in read_statement(bound(goal=r"a \leq C (a - b)"))


def test_no_stray_word_is_passed_over():
    text = bound("Let $a,b$ be positive real numbers such that $a+b=2$.", scope="$a,b$ satisfying the given condition")
    assert read_statement(text)
    for space in re.finditer(r"\s", text):
        with pytest.raises(NotUnderstood):
            read_statement(f"{text[: space.start()]} not {text[space.end() :]}")


def test_a_damaged_problem_is_read_or_left_out_and_nothing_else():
    rng, read = random.Random(0), 0
    setting = r"Let $a, b, c \in (0, 1]$ and $0 < x \leq y, 2 > x$. Let $u = \max\{a, b\}$."
    whole = [relation(r"\sum_{cyc} \frac{|a|}{\sqrt[3]{b^{2}}} - u", setting), bound(setting, r"x/y \geq -C u")]
    for _ in range(3000):
        pieces = re.findall(r"\\?[a-zA-Z]+|\s+|.", rng.choice(whole))
        for _ in range(rng.randint(1, 2)):
            pieces[rng.randrange(len(pieces))] = rng.choice(["", rng.choice(pieces)])
        try:
            statement = read_statement("".join(pieces))
        except NotUnderstood:
            continue
        read += 1
        assert re.fullmatch(r"(given .*\n)*(find .*\n)?prove [^\\{}$]*", statement) and "sum" not in statement
    assert read > 100
