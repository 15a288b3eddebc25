"""Random objects of every kind, each printed in several ways and changed in several ways."""

import math
from fractions import Fraction
from typing import NamedTuple


class Example(NamedTuple):
    question: str
    spellings: list
    """The first is the reference."""
    mutants: list
    """Each has one constant, sign, bound or bracket changed, so that it is another object."""


def distinct(random, count, low=2, high=30):
    return random.sample(range(low, high), count)


def grid(rows, brackets="pmatrix"):
    return rf"\begin{{{brackets}}}" + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + rf"\end{{{brackets}}}"


def number(random):
    a, b, c = distinct(random, 3)
    root = random.choice([2, 3, 5, 7])
    return Example(
        "Find the value.",
        [
            rf"\frac{{{a}+{b}\sqrt{{{root}}}}}{{{c}}}",
            rf"\dfrac{{{a}}}{{{c}}} + \frac{{\sqrt{{{b * b * root}}}}}{{{c}}}",
            f"({a} + {b}*sqrt({root}))/{c}",
            rf"({b}√{root} + {a})/{c} \approx {(a + b * math.sqrt(root)) / c:.3f}",
        ],
        [
            rf"\frac{{{a}-{b}\sqrt{{{root}}}}}{{{c}}}",
            rf"{a}+\frac{{{b}\sqrt{{{root}}}}}{{{c}}}",
            f"{(a + b * math.sqrt(root)) / c:.9f}",
            rf"\frac{{{a}+{b}\sqrt{{{root}}}}}{{{c}}} + 10^{{-30}}",
        ],
    )


def expression(random):
    a, b = distinct(random, 2)
    size = random.randrange(70, 5000)
    return Example(
        "Find the count for every positive integer n.",
        [
            rf"{a}n + \left\lfloor \frac{{n+{b}}}{{{size}}} \right\rfloor",
            rf"\lfloor ({a * size + 1}n + {b})/{size} \rfloor",
            rf"f(n) = \lceil (n + {b + 1})/{size} \rceil + {a}n - 1, \quad n \ge 1",
        ],
        [
            f"{a}n",
            rf"{a}n + \lfloor (n+{b})/{size + 1} \rfloor",
            rf"{a}n + \lceil (n+{b})/{size} \rceil",
            rf"{a}n + \lfloor (n+{b})/{size} \rfloor + 0\sqrt{{6-n}}",
        ],
    )


def named_value(random):
    a, b = distinct(random, 2)
    return Example(
        "Find f(x) in terms of x.",
        [
            rf"f(x) = {a}x^2 - {b}x",
            rf"x({a}x - {b})",
            rf"f(t) = {a}t^2 - {b}t",
            rf"y = {a}x^2-{b}x \text{{ for all }} x",
        ],
        [rf"f(x) = {a}x^2 + {b}x", rf"{a}(x^2 - {b}x)", rf"f(x) = {a}x^2 - {b}x \text{{ or }} f(x) = 0"],
    )


def quantity(random):
    a = random.randrange(2, 90)
    return Example(
        "Find the speed.",
        [rf"{5 * a} \text{{ m/s}}", rf"{18 * a}\,\mathrm{{km/h}}", rf"v = {500 * a}\ \text{{cm}}\,\text{{s}}^{{-1}}"],
        [rf"{5 * a} \text{{ km/h}}", rf"{5 * a} \text{{ m}}", rf"{5 * a + 1} \text{{ m/s}}"],
    )


def ratio(random):
    a, b, c, scale = distinct(random, 4)
    return Example(
        "Find the ratio.",
        [f"{a}:{b}:{c}", f"{a * scale} : {b * scale} : {c * scale}", rf"1 : \frac{{{b}}}{{{a}}} : \frac{{{c}}}{{{a}}}"],
        [f"{b}:{a}:{c}", f"{a}:{b}", "0:0:0", f"{a}:{b}:-{c}"],
    )


def equation(random):
    a, b, c = distinct(random, 3)
    return Example(
        "Find the equation of the curve.",
        [
            f"{a}x^2 + {b}y^2 = {c}",
            rf"\frac{{x^2}}{{{b}}} + \frac{{y^2}}{{{a}}} = \frac{{{c}}}{{{a * b}}}",
            f"{c} - {b}y² - {a}x² = 0",
        ],
        [f"{a}x^2 - {b}y^2 = {c}", rf"{a}x^2 + {b}y^2 \le {c}", f"({a}x^2 + {b}y^2 - {c})(e^x - 3) = 0", f"{c}"],
    )


def real_set(random):
    a, b, c = sorted(distinct(random, 3, -20, 20))
    return Example(
        "Find all x for which it holds.",
        [
            rf"[{a}, {b}) \cup ({c}, \infty)",
            rf"{a} \le x < {b} \text{{ or }} x > {c}",
            rf"x \in [{a}, +\infty) \setminus [{b}, {c}]",
            rf"\{{x \in \mathbb{{R}} : x > {c} \text{{ or }} {b} > x \geq {a}\}}",
        ],
        [
            rf"({a}, {b}) \cup ({c}, \infty)",
            rf"[{a}, {b}] \cup ({c}, \infty)",
            rf"[{a}, {b}) \cup ({c}, 10^{{9}})",
            rf"[{a}, {b}) \cap ({c}, \infty)",
        ],
    )


def ordered_list(random):
    a, b, c = distinct(random, 3)
    return Example(
        "Compute T(10), T(11) and T(12).",
        [f"{a}, {b}, {c}", f"({a}, {b}, {c})", rf"T(10) = {a},\ T(11) = {b},\ T(12) = {c}"],
        [f"{b}, {a}, {c}", f"{a}, {b}", rf"\{{{a}, {b}, {c}\}}", f"{a}, {b}, -{c}"],
    )


def unordered_list(random):
    a, b = distinct(random, 2)
    return Example(
        "Find all real solutions.",
        [rf"\{{-{a}, {a}, {b}\}}", rf"x = {b} \text{{ or }} x = \pm {a}", rf"x \in \{{{b}, {a}, -{a}\}}", f"{b}, ±{a}"],
        [f"{a}, {b}", rf"\pm {a}, \pm {b}", f"[-{a}, {b}]", f"-{a}, {a}, {b}, 0"],
    )


def matrix(random):
    a, b, c, d, scale = distinct(random, 5)
    rows = [[a, b], [c, d]]
    return Example(
        "Find the inverse.",
        [
            grid([[Fraction(each, scale) for each in row] for row in rows]),
            rf"A^{{-1}} = \frac{{1}}{{{scale}}}" + grid(rows, "bmatrix"),
            str([[f"{each}/{scale}" for each in row] for row in rows]).replace("'", ""),
        ],
        [rf"\frac{{1}}{{{scale}}}" + grid([[a, c], [b, d]]), rf"-\frac{{1}}{{{scale}}}" + grid(rows), grid(rows)],
    )


def family(random):
    a, b, c = distinct(random, 3, 2, 9)
    return Example(
        "Find the general solution.",
        [
            rf"y = C_1 e^{{{a}x}} + C_2 e^{{-{a}x}} + {b}x",
            rf"y(x) = A\cosh {a}x + B\sinh {a}x + {b}x",
            rf"{b}x + (c_2 + {c})e^{{{a}x}} - c_1e^{{-{a}x}}, \quad c_1, c_2 \in \mathbb{{R}}",
        ],
        [
            rf"y = C_1 e^{{{a}x}} + {b}x",
            rf"y = C_1 (e^{{{a}x}} + e^{{-{a}x}}) + C_2\cosh {a}x + {b}x",
            rf"y = C_1 e^{{{a}x}} + C_2 e^{{-{a}x}} + C_3 x",
            rf"y = C_1 e^{{{a}x}} + C_2 e^{{-{a}x}} - {b}x",
        ],
    )


def congruence(random):
    modulus = random.randrange(5, 60)
    residue = random.randrange(1, modulus)
    return Example(
        "Find all integers n with the property.",
        [
            rf"n \equiv {residue} \pmod{{{modulus}}}",
            rf"n \equiv {residue - modulus} \ (\mathrm{{mod}}\ {modulus})",
            rf"n = {modulus}k + {residue} \text{{ for some integer }} k",
            rf"n \equiv {residue}, {residue + modulus} \pmod{{{2 * modulus}}}",
            rf"\{{{residue} - {modulus}m : m \in \mathbb{{Z}}\}}",
        ],
        [
            rf"n \equiv {residue + 1} \pmod{{{modulus}}}",
            rf"n \equiv {residue} \pmod{{{2 * modulus}}}",
            rf"n \not\equiv {residue} \pmod{{{modulus}}}",
            rf"n = {modulus}k + {residue},\ k \in \mathbb{{R}}",
        ],
    )


def structure(random):
    p, q = random.sample([2, 3, 5, 7, 11], 2)
    rank = random.randrange(2, 6)
    return Example(
        "Find the group.",
        [
            rf"\mathbb{{Z}}^{rank} \oplus \mathbb{{Z}}_{{{p}}} \oplus \mathbb{{Z}}_{{{p * q}}}",
            rf"H_1 \cong (\mathbb{{Z}}/{p}\mathbb{{Z}})^2 \times Z/{q} \times \mathbb{{Z}}^{{\oplus {rank}}}",
            rf"C_{{{p * q}}} × ℤ × C_{{{p}}} × ℤ^{rank - 1}",
        ],
        [
            rf"\mathbb{{Z}}^{rank} \oplus \mathbb{{Z}}_{{{p * p * q}}}",
            rf"\mathbb{{Z}}^{rank + 1} \oplus \mathbb{{Z}}_{{{p}}} \oplus \mathbb{{Z}}_{{{p * q}}}",
            rf"\mathbb{{Z}}^{rank} * \mathbb{{Z}}_{{{p}}} * \mathbb{{Z}}_{{{p * q}}}",
        ],
    )


def distribution(random):
    mean, deviation = distinct(random, 2)
    return Example(
        "Find the distribution of Y.",
        [
            f"N({mean}, {deviation**2})",
            rf"Y \sim \mathcal{{N}}\left({mean}, {deviation}^2\right)",
            rf"\text{{Normal with mean }} {mean} \text{{ and variance }} {deviation**2}",
        ],
        [f"N({mean}, {deviation})", f"N({deviation**2}, {mean})", rf"\text{{Gamma}}({mean}, {deviation**2})"],
    )


def permutation(random):
    a, b, c, d, e = distinct(random, 5, 1, 10)
    images = {a: b, b: c, c: a, d: e, e: d}
    return Example(
        "Write the permutation in cycles.",
        [
            rf"({a}\,{b}\,{c})({d}\,{e})",
            f"({e}{d})({c}{a}{b})",
            rf"\sigma = ({b}, {c}, {a})({d}, {e})",
            grid([sorted(images), [images[point] for point in sorted(images)]]),
        ],
        [f"({a} {c} {b})({d} {e})", f"({a} {b} {c})", f"({a} {b})({c} {d} {e})"],
    )


def clock_time(random):
    hour, minute = random.randrange(1, 6), random.randrange(5, 30)
    return Example(
        "When does the train arrive?",
        [rf"{hour}:{minute:02} \text{{ p.m.}}", f"{hour}:{minute:02} PM", f"{hour + 12}:{minute:02}"],
        [f"{hour}:{minute:02} am", f"{2 * hour}:{2 * minute} pm", f"{hour}/{minute}"],
    )


def choice(random):
    values = [3, 14, 15, 92]
    right, wrong = random.sample(range(4), 2)
    letter, other = "ABCD"[right], "ABCD"[wrong]
    options = [rf"\text{{{each})}}\ & {value}" for each, value in zip("ABCD", values, strict=True)]
    return Example(
        r"Find x. \begin{{align*}} {} & {} \\ {} & {} \end{{align*}}".format(*options),
        [
            letter,
            rf"\textbf{{({letter})}}",
            f"({letter.lower()})",
            f"{letter}) {values[right]}",
            f"x = {values[right]}",
        ],
        [other, f"{values[wrong]}", f"({letter}) {values[wrong]}", f"({letter}) or ({other})"],
    )


def words(random):
    right, wrong = random.sample([("converges", "It is convergent."), ("diverges", r"\text{Divergent}")], 2)
    return Example("Does it converge?", list(right), [*wrong, f"not {right[0]}", f"{right[0]} or {wrong[0]}"])


GENERATORS = {
    generator.__name__: generator
    for generator in (
        choice,
        clock_time,
        permutation,
        words,
        structure,
        distribution,
        congruence,
        family,
        equation,
        named_value,
        real_set,
        ordered_list,
        unordered_list,
        matrix,
        ratio,
        quantity,
        number,
        expression,
    )
}
