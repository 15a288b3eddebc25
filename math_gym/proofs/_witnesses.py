"""Reading the `answer` and `witness` lines."""

from ._scope import Fact, Place, Scope
from ._syntax import RELATIONS, Node, Parser
from ._tokens import Malformed, Step
from .kernel.curves import PARAMETER
from .kernel.signs import Signs
from .kernel.terms import Term, number


def read_constant(step: Step, name: str) -> Term:
    scope = Scope(())
    parser = scope.parser(step)
    parser.take(":")
    if parser.take(name):
        parser.expect("=")
    node = parser.expression()
    parser.end()
    return scope.term(node)


def read_relation(step: Step) -> Signs | None:
    parser = Scope(()).parser(step)
    parser.take(":")
    answer = parser.expect(*(symbol for symbol in RELATIONS if symbol != "!="), "none")
    parser.end()
    return RELATIONS.get(answer)


def read_witness(step: Step, variables: tuple[str, ...], proof: Scope) -> dict[str, Term]:
    """Read `a = b = 1, c = 2 - a` or `(a, b) = (1, t) as t -> 0`. The proof's constants and functions may be used."""
    scope = Scope(())
    for name, meaning in proof.names.items():
        if not isinstance(meaning, Fact) and not getattr(meaning, "variables", None) and name not in variables:
            scope.define(name, meaning)
    texts = [token.text for token in step.tokens]
    values: dict[str, Term] = {}
    if "->" in texts:
        start = max(texts.index("->") - 1, 0)
        values = _parameter(scope, step._replace(tokens=step.tokens[start:]))
        step = step._replace(tokens=step.tokens[: start - (texts[start - 1 : start] == ["as"])])
    parameters, coordinates = set(values), dict[str, Term]()
    parser = scope.parser(step)
    parser.local = {*variables, *values}
    parser.take(":")
    for names, node in [pair for group in parser.several(lambda: _assignments(parser)) for pair in group]:
        value = scope.term(node, Place(parameters=values))
        for name in names:
            if name in coordinates or name not in variables:
                raise Malformed(f"a witness gives each variable of the statement once, and `{name}` is one too many")
            coordinates[name] = value
            values |= {} if name in parameters else {name: value}
    parser.end()
    if missing := [name for name in variables if name not in coordinates]:
        raise Malformed(f"the witness gives no value for `{missing[0]}`")
    return coordinates


def _assignments(parser: Parser) -> list[tuple[list[str], Node]]:
    if parser.take("("):
        names = parser.several(parser.name)
        parser.expect(")")
        parser.expect("=")
        values = parser.expression()
        if values.kind != "list" or len(values.parts) != len(names):
            raise Malformed(f"a list of {len(names)} values was expected")
        return [([name], value) for name, value in zip(names, values.parts, strict=True)]
    names = []
    while not names or parser.peek(1).text == "=":
        names.append(parser.name())
        parser.expect("=")
    return [(names, parser.expression())]


def _parameter(scope: Scope, step: Step) -> dict[str, Term]:
    """Read `t -> 0`, `t -> 1-` or `t -> infinity`, and give the name in terms of the kernel's parameter."""
    texts = [token.text for token in step.tokens]
    side = texts[-1] if texts[-1] in ("+", "-") else ""
    parser = scope.parser(step._replace(tokens=step.tokens[: len(texts) - bool(side) - (texts[-2:] == ["^", side])]))
    name = parser.name()
    parser.expect("->")
    if texts[-1] in ("∞", "infinity", "inf", "oo"):
        value = number(-1 if parser.take("+", "-") == "-" else 1) / PARAMETER
        parser.take(texts[-1])
    else:
        value = scope.term(parser.expression()) + (-PARAMETER if side == "-" else PARAMETER)
    parser.end()
    return {name: value}
