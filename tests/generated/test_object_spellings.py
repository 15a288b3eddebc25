"""Families whose answer has many right spellings. Each earns 1 through `step`, and what only resembles one earns 0."""

import re

import gymnasium as gym
import pytest
from generated.catalogue import FULL, NEWEST, training
from generated.checks import _laws, integer_solutions, residue_classes, subspace, trigonometric_equation
from generated.reading import formulas
from generated.test_answers import misses_of

from math_gym.episode.generated import LEVELS

IN_Z = r"\in \mathbb{Z}"


def column(entries):
    return r"\begin{pmatrix} " + r" \\ ".join(map(str, entries)) + r" \end{pmatrix}"


def tuple_of(entries):
    return f"({', '.join(map(str, entries))})"


def of_an_ode(task):
    value = task.reference.removeprefix("y = ")
    first = re.match(r"C_1 (.+?) \+ C_2", value)[1]
    right = [
        value.replace("C_", "c_"),
        "y(x) = " + value.replace("C_1", "B").replace("C_2", "A").replace("C_3", "D"),
        "y = " + value.replace("C_1", "(C_1 + C_2)"),
        "y = " + value.replace("C_2", "(C_1 - 3C_2)"),
        f"y = {value} - 5{first}",
        rf"y = {value}, \quad C_1, C_2 \in \mathbb{{R}}",
        rf"y = {value}, \text{{ where }} C_1, C_2 \text{{ are arbitrary constants}}",
        "y = " + value.replace(r"\ln x", r"\log(x)"),
        "y = " + re.sub(r"e\^\{(.+?)\}", r"\\exp(\1)", value),
    ]
    if r"\ln" in value:
        right += [rf"y = {value}, \quad x > 0", "y = " + value.replace(r"\ln x", r"\ln|x|")]
    equation = next(each for each in formulas(task.problem) if "y''" in each)
    wrong = [
        "y = " + re.sub(r" [-+] (?!C_).*", "", value),
        "y = " + value.replace("C_1", "C_1^2"),
        rf"y = {value}, \quad C_1, C_2 {IN_Z}",
        rf"y = {value}, \quad C_1 > 0",
        "y = y_h + y_p",
        r"y = C_1 e^{r_1 x} + C_2 e^{r_2 x} + y_p(x)",
        rf"\{{y : {equation}\}}",
    ]
    return right, wrong


def of_integer_solutions(task):
    point, steps = integer_solutions.parts(task.reference)
    names = "xyzw"[: len(point)]
    far = [a + 41 * b for a, b in zip(point, steps[-1], strict=True)]
    mixed = [[-a for a in steps[0]], *([2 * a + b for a, b in zip(steps[0], each, strict=True)] for each in steps[1:])]
    right = []
    for letters in (("t", "s"), ("k_1", "k_2"), ("n", "m")):
        entries = integer_solutions.entries(far, mixed, letters)
        listed = ", ".join(letters[: len(steps)])
        multiples = "".join(f" + {letter}{tuple_of(step)}" for letter, step in zip(letters, mixed, strict=False))
        lines = [f"{name} = {entry}" for name, entry in zip(names, entries, strict=True)]
        right += [
            tuple_of(entries),
            rf"{tuple_of(names)} = {tuple_of(entries)}, \quad {listed} {IN_Z}",
            rf"\{{{tuple_of(entries)} : {listed} {IN_Z}\}}",
            rf"{tuple_of(names)} = {tuple_of(far)}{multiples}, \ {listed} {IN_Z}",
            rf"{', '.join(lines)} \quad ({listed} {IN_Z})",
        ]
    columns = "".join(f" + {letter}{column(step)}" for letter, step in zip(letters, mixed, strict=False))
    right += [
        rf"{column(names)} = {column(far)}{columns}, \quad {listed} {IN_Z}",
        tuple_of(far) + "".join(rf" + \mathbb{{Z}}{tuple_of(step)}" for step in mixed),
        r"\begin{cases} " + r" \\ ".join(lines) + rf" \end{{cases}}, \quad {listed} {IN_Z}",
    ]
    system = next(each for each in formulas(task.problem) if " = " in each)
    wrong = [tuple_of(point), rf"\{{{tuple_of(names)} \in \mathbb{{Z}}^{len(names)} : {system}\}}"]
    wrong += [task.reference.replace("{Z}", f"{{{other}}}") for other in "RQN"]
    return right, wrong


def of_a_trigonometric_equation(task):
    families = trigonometric_equation.families(task.reference)
    listed = ", ".join(families)
    halves = [each.replace("k", half) for each in families for half in ("(2k)", "(2k + 1)")]
    right = [
        ", ".join(f"x = {each}" for each in reversed(families)),
        r" \text{ or } ".join(f"x = {each.replace('k', '(1 - n)')}" for each in families) + f", n {IN_Z}",
        r", \quad ".join(f"x = {each}" for each in halves) + rf" \quad (k {IN_Z})",
        ", ".join(f"x_{at} = {each}" for at, each in enumerate(families, 1)),
        rf"x \in \left\{{{listed} \mid k {IN_Z}\right\}}",
        rf"x \in \left\{{{listed}\right\}}, \quad k {IN_Z}",
        r"x \in " + r" \cup ".join(rf"\{{{each} : k {IN_Z}\}}" for each in families),
        rf"\bigcup_{{k {IN_Z}}} \left\{{{listed}\right\}}",
        rf"{listed} \text{{ for any integer }} k",
    ]
    equation = next(each for each in formulas(task.problem) if r"\left" in each)
    wrong = [
        listed.replace("k", "(0)"),
        task.reference.replace("{Z}", "{N}"),
        task.reference.replace("{Z}", "{R}"),
        rf"x = \frac{{k\pi}}{{360}}, k {IN_Z}",
        rf"\{{x \in \mathbb{{R}} : {equation}\}}",
        rf"x = \frac{{k\pi}}{{720}} \text{{ and }} {equation}",
    ]
    return right, wrong


def of_residue_classes(task):
    residues, m = residue_classes.classes(task.reference)
    listed = ", ".join(map(str, residues))
    right = [
        r" \text{ or } ".join(rf"x \equiv {each} \pmod{{{m}}}" for each in reversed(residues)),
        r", \quad ".join(rf"x \equiv {each - m} \ (\text{{mod }} {m})" for each in residues),
        r"x \equiv " + r" \text{ or } ".join(str(each + m) for each in residues) + rf" \mod {m}",
        rf"x \equiv {listed}, {', '.join(str(each + m) for each in residues)} \pmod{{{2 * m}}}",
        rf"{listed} \pmod{{{m}}}",
        ", ".join(f"x = {m}k + {each}" for each in residues) + f", k {IN_Z}",
        r" \cup ".join(rf"({each} + {m}\mathbb{{Z}})" for each in residues),
        rf"x \in \{{{listed}\}} \pmod{{{m}}}",
        rf"x \bmod {m} \in \{{{listed}\}}",
        rf"\{{x {IN_Z} : x \equiv {listed} \pmod{{{m}}}\}}",
        r" \text{ or } ".join(rf"{m} \mid x - {each}" for each in residues),
    ]
    system = next(each for each in formulas(task.problem) if r"\pmod" in each)
    wrong = [listed, f"x = {listed}", rf"\{{x {IN_Z} : {system}\}}", rf"x \not\equiv {listed} \pmod{{{m}}}"]
    wrong += [*system.split(r" \quad \text{and} \quad "), rf"x \notin \{{{listed}\}} \pmod{{{m}}}"]
    if found := re.fullmatch(r"(\d+)x \\equiv (\d+) \\pmod\{\d+\}", system):
        a, b = map(int, found.groups())
        wrong += [rf"x \equiv {a}^{{-1}} \cdot {b} \pmod{{{m}}}"] if b % a else []
    return right, wrong


def of_a_subspace(task):
    first, *rest = subspace.vectors(task.reference)
    basis = [[-2 * each for each in first], *([a + b for a, b in zip(first, each, strict=True)] for each in rest)]
    rows, columns = (", ".join(map(written, basis)) for written in (tuple_of, column))
    multiples = " + ".join(f"{letter}{tuple_of(each)}" for letter, each in zip("st", basis, strict=False))
    name = r"\ker(A)" if "kernel" in task.problem else r"U \cap W" if "W" in task.problem else "E_{2}"
    right = [
        rf"\text{{span}}\{{{rows}\}}",
        rf"\mathrm{{Span}}\left({rows}\right)",
        rf"{name} = \operatorname{{span}}\left\{{{columns}\right\}}",
        rf"\operatorname{{span}}_{{\mathbb{{R}}}}\{{{rows.replace(')', ')^T')}\}}",
        rf"\operatorname{{span}}\{{{rows.replace('(', '[').replace(')', ']')}\}}",
        rf"\operatorname{{span}}\{{\frac{{1}}{{3}}{rows}\}}",
        rf"\{{{rows}\}}",
        rf"\left\{{{columns}\right\}}",
        rf"\{{{multiples} : {', '.join('st'[: len(basis)])} \in \mathbb{{R}}\}}",
        " + ".join(rf"\mathbb{{R}}{tuple_of(each)}" for each in basis),
    ]
    shown = next(each for each in formulas(task.problem) if " = " in each).split(r", \qquad ")
    shown = [each.partition(" = ")[2] for each in shown]
    wrong = [name, r"\ker A", rf"\ker {shown[0]}", r" \cap ".join(shown), *shown, r"\mathbb{R}^4"]
    wrong += [
        rf"\text{{span}}\{{{rows}, {tuple_of(first)}\}}",
        rf"\text{{span}}\{{{rows}\}}^\perp",
        rf"\{{{multiples} : {', '.join('st'[: len(basis)])} {IN_Z}\}}",
        rf"{tuple_of(first)} \text{{ or }} (1, 0, 0, 0)",
        r"\text{span}\{(a, b, c, d)\}",
    ]
    return right, wrong


# Other names of each law, and two sets of names for its parameters
LAWS = {
    "Normal": (("N", r"\mathcal{N}", "Gaussian"), ("mean", "variance"), (r"\mu", r"\sigma^2")),
    "Poisson": ((r"\mathrm{Pois}", r"\text{Po}"), ("mean",), (r"\lambda",)),
    "Binomial": ((r"\mathrm{Bin}", "B"), ("trials", "success probability"), ("n", "p")),
    "Exponential": ((r"\mathrm{Exp}",), ("rate",), (r"\lambda",)),
    "Gamma": ((r"\Gamma", r"\text{Erlang}"), ("shape", "rate"), (r"\alpha", r"\beta")),
    "Beta": ((r"\mathrm{Be}",), ("first shape", "second shape"), (r"\alpha", r"\beta")),
}


def of_a_law(task):
    name, values = _laws.law(task.reference)
    spellings, words, letters = LAWS[name]
    words = [rf"\text{{{each}}}" for each in words]
    listed = ", ".join(map(str, values))

    def called(names, entries):
        return rf"\text{{{name}}}\left({', '.join(f'{a} = {b}' for a, b in zip(names, entries, strict=True))}\right)"

    right = [f"{each}({listed})" for each in (*spellings, name)]
    right += [called(words, values), called(letters, values), called(letters[::-1], values[::-1])]
    labels = ("W", r"W \mid X + 2Y = 3", r"N \mid N(4) = 2, N(9) = 30", r"4\lambda + \mu \mid \text{data}")
    right += [rf"{label} \sim {task.reference}" for label in labels]
    wrong = [listed, rf"\text{{{name}}}({', '.join(letters)})", rf"\text{{{name}}}({', '.join(words)})"]
    wrong += [called(letters[::-1], values)] if len(set(values)) > 1 else []
    if name in ("Gamma", "Exponential") and values[-1] != 1:
        right.append(called([*words[:-1], r"\text{scale}"], [*values[:-1], 1 / values[-1]]))
        wrong.append(called([*words[:-1], r"\text{scale}"], values))
    if name == "Exponential":
        right.append(rf"\text{{Gamma}}(1, {listed})")
    if name == "Normal" and values[1] != 1:
        right.append(called([r"\mu", r"\sigma"], [values[0], rf"\sqrt{{{values[1]}}}"]))
        wrong += [called([r"\mu", r"\sigma"], values), rf"N({values[0]}, \sqrt{{{values[1]}}})"]
    return right, wrong


SPELLINGS = {
    "linear_ode": of_an_ode,
    "integer_solutions": of_integer_solutions,
    "trigonometric_equation": of_a_trigonometric_equation,
    "residue_classes": of_residue_classes,
    "subspace": of_a_subspace,
    "normal_law": of_a_law,
    "arrival_law": of_a_law,
    "conjugate_posterior": of_a_law,
}


@pytest.mark.parametrize("entry", [entry for entry in NEWEST if entry.family.name in SPELLINGS], ids=str)
def test_right_spellings_are_paid_and_wrong_ones_are_not(entry):
    def reward(task, text):
        env.reset(options={"task_id": task.id})
        return env.step(env.unwrapped.benchmark.submit_action(text))[1]

    mistakes = []
    with gym.make(entry.env_id, split="generated") as env:
        for level in LEVELS if FULL else (1, 5):
            for task, _ in training(entry, level, 20 if FULL else 1):
                right, wrong = SPELLINGS[entry.family.name](task)
                mistakes += [("lost", task.id, text) for text in right if reward(task, text) != 1]
                mistakes += [("paid", task.id, text) for text in wrong + misses_of(entry, task) if reward(task, text)]
    assert mistakes == []
