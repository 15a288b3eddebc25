"""Changes to a statement and its proof. Many keep the identity true, so that only a side condition is in the way."""

import re

from .generating import VARIABLES, expression
from .oracle import RELATION, variables_of

_TOKEN = re.compile(r"\\?[A-Za-z]\w*|\d+|[<>!]=|->|\S")
NOISE = (  # noqa: SIM905
    "( ) [ ] { } , : | + - * / ^ = >= < != ? 0 1 2 0.5 a b x t C h h1 rest by where as -> infinity squaring power none "
    "sqrt root abs max cyc sym cycprod amgm holder jensen powermean schur rearrange chebyshev titu multiply raise "
    "let have qed lemma case else wlog substitute contradiction answer witness \\frac \\sum √ ² \n"
).split(" ")
_STEPS = [
    *("wlog {u} >= {v}", "wlog {u} >= {v} >= {w}", "wlog {u} = max({u}, {v}, {w})", "wlog {u} = min({u}, {v})"),
    *("wlog {u} = 1", "wlog {x} = {y}", "have {x} >= 0", "have {x} != 0", "have {x} = {x}", "let s = {x}", "else"),
    *("case {x} >= {y}\nqed", "case {x} = 0\nqed", "case {x} > 0\ncontradiction by {y}", "case {x} < {y}"),
    *(
        "lemma {x} >= 0\nqed",
        "lemma {x} > 0",
        "contradiction by {x}",
        "qed",
        "have n: {u}^2 >= 0\nhave n[{u}={x}] >= 0",
    ),
    *("substitute {u} = p^2 where p = sqrt({u})", "substitute {u} = p where q = {x}, p = {u}"),
    *("substitute {u} = p*{x} where p = {u}/{x}", "have amgm({x}, {y}) >= 0", "have jensen(-1, [{x}, {y}]) >= 0"),
]


def mutated(random, statement, proof):
    """A pair that differs from this one by a change or a few."""
    pair = statement, proof
    while pair == (statement, proof) or random.random() < 0.3:
        pair = random.choice(_CHANGES)(random, *pair)
    return pair


def _names(statement):
    return [name for name in variables_of(statement) if len(name) == 1 and name != "C"] or list(VARIABLES)


def _one_of(random, pattern, text, replace):
    """Replace one match."""
    if not (matches := list(re.finditer(pattern, text))):
        return text
    found = random.choice(matches)
    return text[: found.start()] + replace(found[0]) + text[found.end() :]


def _pieces(text):
    """The numbers, the variables, the calls and the bracketed expressions."""
    pieces, opened = re.findall(r"\b(?:\d+|[a-z])\b(?![(:])", text), []
    for found in re.finditer(r"\w*\(|\)", text):
        if found[0] != ")":
            opened.append(found.start())
        elif opened:
            pieces.append(text[opened.pop() : found.end()])
    return pieces or ["0"]


def _variant(random, piece, names):
    if piece.isdecimal() and random.random() < 0.8:
        return random.choice(["0", "1", "2", "3", str(int(piece) + 1), f"(-{piece})", f"({piece} + 1/1000)"])
    if (call := re.fullmatch(r"(sqrt|cbrt|abs)(\(.*\))", piece)) and random.random() < 0.6:
        return random.choice(["", "", "sqrt", "cbrt", "abs"]) + call[2]
    forms = [
        "(-{0})",
        "(-{0})",
        "({0} - 1)",
        "({0} - {1})",
        "({0}*{1})",
        "{1}",
        "{1}",
        "0",
        "(1/{0})",
        "abs({0})",
        "{2}",
    ]
    return random.choice(forms).format(piece, random.choice(names), expression(random, 1, names))


def _exactly(piece):
    return rf"(?<![\w.]){re.escape(piece)}" + (r"(?![\w.:(])" if piece[-1] != ")" else "")


def _drop_a_given(random, statement, proof):
    """Where the proof names the hypothesis, its gap is written out."""
    shorter = _one_of(random, r"given .*\n", statement, lambda _: "")
    for name, left, relation, right in re.findall(rf"given (\w+): (.*?){RELATION.pattern}(.*)", statement):
        if f"{name}:" not in shorter:
            proof = re.sub(
                rf"\b{name}\b", f"({right} - ({left}))" if "<" in relation else f"({left} - ({right}))", proof
            )
    return shorter, proof


def _weaken_a_given(random, statement, proof):
    weaker = {">": [">=", ">=", "!="], "<": ["<=", "<=", "!="], "=": [">=", "<="], ">=": ["<=", "> -1 +"]}

    def weaken(line):
        return _one_of(random, RELATION, line, lambda old: random.choice(weaker.get(old, [">="])))

    return _one_of(random, r"given .*\n", statement, weaken), proof


def _change_the_goal_s_relation(random, statement, proof):
    givens, _, goal = statement.rpartition("prove")
    new = random.choice([">", ">", "<", "=", ">=", "<=", "!="])
    if "?" in goal:
        return statement, re.sub("answer .*", f"answer {random.choice([new, 'none'])}", proof)
    old = RELATION.search(goal)[0]
    new = old[0] if old in (">=", "<=") and random.random() < 0.5 else new
    return f"{givens}prove{goal.replace(old, new)}", proof.replace(f" {old} ", f" {new} ", random.choice([0, -1]))


def _change_in_step(random, statement, proof):
    """Replace a piece throughout the goal and the steps, and perhaps in the named hypotheses, but not in the signs."""
    piece = random.choice(_pieces(statement.rpartition("prove")[2]))
    new = _variant(random, piece, _names(statement))
    kept = random.choice(["given|find|witness|wlog", r"given \w+ [<>!]|find|witness"])
    return tuple(
        "\n".join(line if re.match(kept, line) else re.sub(_exactly(piece), lambda _: new, line) for line in lines)
        for lines in (statement.split("\n"), proof.split("\n"))
    )


def _change_a_piece(random, text, names):
    piece = random.choice(_pieces(text))
    return _one_of(random, _exactly(piece), text, lambda _: _variant(random, piece, names))


def _change_the_statement(random, statement, proof):
    return _change_a_piece(random, statement, _names(statement)), proof


def _change_the_proof(random, statement, proof):
    return statement, _change_a_piece(random, proof, _names(statement))


def _change_both_sides(random, statement, proof):
    """Multiply the goal and its reason by one thing, or add one thing to both."""
    givens, _, goal = statement.rpartition("prove ")
    left, relation, right = RELATION.split(goal)
    other = random.choice(["(-1)", expression(random, 1, _names(statement)), expression(random, 2, _names(statement))])
    operation = random.choice([f"*{other}", f"/{other}", f" + {other}"])
    sides = [f"({side.strip()}){operation}" for side in (left, right)]
    if operation.startswith(" +"):
        unchanged = int("<" not in relation)
        sides[unchanged] = (left, right)[unchanged].strip()
    proof = re.sub(r"qed by ([^:\n]*)$", lambda found: f"qed by ({found[1]}){operation}", proof, flags=re.MULTILINE)
    return f"{givens}prove {sides[0]} {relation} {sides[1]}", proof


def _worsen_the_answer(random, statement, proof):
    """A worse constant can still be proved, so only the witness is in the way."""
    if "find" not in statement:
        return _weaken_a_given(random, statement, proof)
    change = f"{'-' if 'largest' in statement else '+'} {random.choice(['1', '1/1000'])}"
    proof = re.sub("(answer .*)", rf"\1 {change}", proof)
    return statement, re.sub(r"(qed by .*)", r"\1 + rest", proof)


def _change_a_witness(random, statement, proof):
    def change(line):
        if random.random() < 0.2:
            return ""
        return _one_of(random, r"(?<== )[\w/]+|(?<=-> )\w+", line, lambda _: random.choice(["0", "1", "-1", "t", "2"]))

    return statement, _one_of(random, "witness .*", proof, change)


def _rearrange_the_steps(random, statement, proof):
    lines = proof.split("\n")
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.randrange(3)):
        lines.insert(random.randint(0, len(lines)), line)
    return statement, "\n".join(lines)


def _add_a_step(random, statement, proof):
    names, lines = _names(statement), proof.split("\n")
    x, y = (
        random.choice([expression(random, 1, names), *_pieces(statement)[-1:], expression(random, 2, names)])
        for _ in "xy"
    )
    three = random.choices(names, k=3) if random.random() < 0.3 else (random.sample(names, len(names)) * 3)[:3]
    step = random.choice(_STEPS).format(x=x, y=y, **dict(zip("uvw", three, strict=True)))
    lines.insert(random.randrange(len(lines)), step)
    return statement, "\n".join(lines)


def _change_a_reason(random, statement, proof):
    forms = [
        "",
        "",
        "by {0} + rest",
        "by ({0})*rest",
        "by -({0})",
        "by squaring: {0}",
        "by sqrt({0})^2",
        "by ({0})*{1}/{1}",
    ]
    other = expression(random, 1, _names(statement))
    return statement, _one_of(random, r"\bby .*", proof, lambda old: random.choice(forms).format(old[3:], other))


def garbled(random, text):
    """With one token dropped, doubled, replaced or added."""
    noise = random.choice(NOISE)
    return _one_of(random, _TOKEN, text, lambda old: random.choice(["", f"{old} {old}", noise, f"{noise} {old}"]))


_CHANGES = [
    *[_drop_a_given, _weaken_a_given, _weaken_a_given, _change_the_goal_s_relation] * 2,
    *[_change_in_step] * 4,
    *[_change_the_statement, _change_both_sides, _add_a_step] * 2,
    *(_change_the_proof, _change_a_reason, _rearrange_the_steps, _worsen_the_answer, _change_a_witness),
    lambda random, statement, proof: (statement, garbled(random, proof)),
]
