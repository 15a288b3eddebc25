"""Marks the symbols that range freely, such as the `C` of an antiderivative and the `k` of `π/4 + kπ`.

A marked name starts with `free:` if it runs through the reals, and with `int:` if it runs through the integers.
"""

from math_gym.grading._question import Question
from math_gym.grading.kinds._arbitrary_functions import with_arbitrary_functions
from math_gym.grading.kinds._shapes import assignment, is_region
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import (
    Collection,
    Node,
    Operation,
    Qualified,
    Relation,
    SetBuilder,
    Special,
    Symbol,
    is_operation,
)

FREE, COUNTER = "free:", "int:"
_MARKS = {"R": FREE, "C": FREE, "Z": COUNTER}
_CONSTANTS = frozenset({"C", "c", "K", "k", "A", "B", "D", "a", "b", "d", "alpha", "beta", "lambda", "mu"})
_OF_VECTORS = frozenset({"s", "t", "r", "u"})
_PHASES = frozenset({"phi", "delta", "psi"})
_COUNTERS = frozenset("kmn")
_OTHER_COUNTERS = frozenset("jlstuv")


def parameters(node: Node, mark: str | tuple[str, ...] = (FREE, COUNTER)) -> list[str]:
    return sorted(name for name in node.symbols if name.startswith(mark)) if node.symbols else []


def unmarked(node: Node) -> Node:
    return node.substitute({name: Symbol(f"#{name}") for name in parameters(node)})


def span(vectors: tuple[Node, ...]) -> Node:
    """A typical member. Its parameters are named for the vectors, so that two spans in a sum don't share them."""
    name = " ".join(part.tag for each in vectors for part in each.walk())
    terms = (Operation("*", (Symbol(f"{FREE}{at} {name}"), each)) for at, each in enumerate(vectors))
    return Operation("+", tuple(terms))


def with_parameters_marked(reference: Node, answer: Node, question: Question) -> tuple[Node, Node]:
    if not reference.symbols and reference.tags.isdisjoint(("Z", "span")):
        return reference, answer
    if question.is_about("a general solution"):
        reference, answer = (with_arbitrary_functions(_with_index_i(side), question) for side in (reference, answer))
    reference = _declared(_spelt_out(reference), question, fixed=frozenset())
    reference = _marked(reference, _implied(reference, answer, question))
    if not parameters(reference) and reference.tags.isdisjoint("≡≢"):
        return reference, _with_bound_name(reference, answer)
    if _has_vectors(reference):
        answer = _with_vectors_read(answer)
    answer = _declared(_spelt_out(answer), question, fixed=reference.symbols)
    own = _in_values(answer) - reference.symbols - set(parameters(answer))
    if parameters(reference, FREE):
        known = _CONSTANTS | _OF_VECTORS | _PHASES | {"m"}
        answer = _marked(answer, {name: FREE for name in own - _defined(answer) if Symbol(name).letter in known})
        return _without_phases(reference), _without_phases(answer)
    reals = {pair[0] for each in answer.walk() if (pair := _mark_of(each)) and pair[1] == FREE}
    counters = [name for name in own - reals if Symbol(name).letter in _COUNTERS | _OTHER_COUNTERS]
    return reference, _marked(answer, dict.fromkeys(counters, COUNTER))


def _has_vectors(node: Node) -> bool:
    return any(type(each) in (nodes.Bracketed, nodes.Matrix) for each in node.walk())


def _with_vectors_read(node: Node) -> Node:
    """Against a family of vectors, `t(1, 2)` is a multiple and not a call, and `⟨u, v⟩` is a span."""
    if type(node) is Relation:
        return Relation(node.tag, (node.args[0], *map(_with_vectors_read, node.args[1:])))
    if type(node) is nodes.Call and len(node.args) > 1 and not any(each.symbols for each in node.args):
        return Operation("*", (Symbol(node.tag), nodes.Bracketed("()", node.args)))
    if type(node) is nodes.Bracketed and node.tag == "⟨⟩" and all(map(_has_vectors, node.args)):
        return span(node.args)
    return node.map(_with_vectors_read)


def _defined(node: Node) -> set[str]:
    """The names that its clause defines."""
    return {pair[0].tag for each in node.args[1:] if (pair := assignment(each))} if type(node) is Qualified else set()


def _with_index_i(node: Node) -> Node:
    """In `h_i = 2^i`, the letter is a variable."""
    pair = assignment(node.args[0] if type(node) is Qualified else node)
    return (
        node.substitute({"i": Symbol("n")})
        if pair and pair[0].args == (Symbol("i"),) and "n" not in node.symbols
        else node
    )


def _without_phases(node: Node) -> Node:
    """`A cos(u + φ)` as `A cos u + φ sin u`, which has the same members and is linear in its constants."""
    if not parameters(node):
        return node
    varying = [each for each in node.args if parameters(each)] if is_operation(node, "*") else []
    if len(varying) == len(parameters(node)) == 2 and type(varying[0]) is Symbol and (wave := _wave(varying[1])):
        (angle, phase), rest = wave, [each for each in node.args if each not in varying]
        cosine, sine = (nodes.operation(name, angle) for name in ("cos", "sin"))
        linear = nodes.operation("+", nodes.operation("*", varying[0], cosine), nodes.operation("*", phase, sine))
        return nodes.operation("*", *rest, linear)
    return node.map(_without_phases)


def _wave(node: Node) -> tuple[Node, Node] | None:
    """The `u` and the free `φ` of `cos(u ± φ)` or `sin(u ± φ)`."""
    terms = node.args[0].args if is_operation(node, "sin", "cos") and is_operation(node.args[0], "+") else ()
    phases = [term.args[0] if is_operation(term, "neg") else term for term in terms if parameters(term)]
    if len(phases) != 1 or type(phases[0]) is not Symbol or len(parameters(node)) != 1:
        return None
    return Operation("+", tuple(term for term in terms if not parameters(term))), phases[0]


def _marked(node: Node, marks: dict[str, str]) -> Node:
    return node.substitute({name: Symbol(mark + name) for name, mark in marks.items()}) if marks else node


def _in_values(node: Node) -> frozenset[str]:
    """The symbols of the values, without the names that they are given to and the arguments of those."""
    if type(node) is Qualified:
        return _in_values(node.args[0])
    if type(node) is Collection:
        return frozenset().union(*map(_in_values, node.args))
    if type(node) is Relation and node.tag == "∈" and type(node.args[1]) is Collection:
        return node.args[1].symbols
    if (pair := assignment(node)) is None:
        return node.symbols
    return pair[1].symbols - {each.tag for each in pair[0].walk()} - {each.tag for each in _indices(pair[0])}


def _indices(name: Node) -> list[Node]:
    return [each for index in name.args for each in index.walk()]


def _spelt_out(node: Node) -> Node:
    """Spans, sets such as `{2k : k ∈ Z}`, and `2Z`, as a typical element with its parameters marked."""
    if is_operation(node, "span"):
        parts = [each for part in node.args for each in part.walk()]
        is_one_vector = len(node.args) > 1 and all(
            type(each) is nodes.Number or each.tag in ("neg", "/") for each in parts
        )
        return span((nodes.Bracketed("()", node.args),) if is_one_vector else node.args)  # as `span((1, 2))` is read
    if type(node) is SetBuilder and type(node.args[0]) is not Symbol and node.args[0].tag != "∈":
        element, condition = node.args
        *listed, last = condition.args if type(condition) is Collection else (condition,)
        ranges = [
            Relation("∈", (each, last.args[-1])) if type(each) is Symbol and last.args else each for each in listed
        ]
        marks = [_mark_of(each) for each in _name_by_name([*ranges, last])]
        return _marked(element, dict(filter(None, marks))) if all(marks) else node
    if is_operation(node, "*") and (multiples := _multiples(node)) is not None:
        return multiples
    if type(node) in (Collection, Qualified, Relation) or is_operation(node, "+", "union"):
        if node.tags.isdisjoint(("Z", "R", "C", "span")):
            return node
        changed = node.map(_spelt_out)
        if is_operation(changed, "union") and all(map(parameters, changed.args)):
            return Collection("or", changed.args)
        if type(changed) is Relation and changed.tag in "∈∉" and parameters(changed.args[1]):
            name, members = changed.args
            sign, joint = ("=", "or") if changed.tag == "∈" else ("≠", "and")
            if type(members) is Collection:
                return Collection(joint, tuple(Relation(sign, (name, each)) for each in _alternatives(members)))
            return Relation(sign, changed.args)
        return changed
    return node


def _alternatives(node: Node) -> list[Node]:
    return [leaf for each in node.args for leaf in _alternatives(each)] if type(node) is Collection else [node]


def _multiples(product: Node) -> Node | None:
    """`2Z`, `Z(1, 2)` or `R(1, 2)`. The parameter is named for what it multiplies, so each term has its own."""
    sets = [each for each in product.args if type(each) is Special and each.tag in _MARKS]
    if len(sets) != 1 or not (product.args[-1] == nodes.INTEGERS or _has_vectors(product)):
        return None
    parameter = Symbol(_MARKS[sets[0].tag] + " ".join(each.tag for each in product.walk()))
    return Operation("*", tuple(parameter if each is sets[0] else each for each in product.args))


def _name_by_name(conditions: list[Node]) -> list[Node]:
    """With `(m, n) ∈ Z²` as a condition on each."""
    result: list[Node] = []
    for each in conditions:
        is_joint = each.tag == "∈" and type(each.args[0]) is nodes.Bracketed and is_operation(each.args[1], "^")
        result += [Relation("∈", (name, each.args[1].args[0])) for name in each.args[0].args] if is_joint else [each]
    return result


def _mark_of(condition: Node) -> tuple[str, str] | None:
    """The name and the mark that `k ∈ Z` or `c ∈ R` declares."""
    if type(condition) is not Relation or condition.tag != "∈":
        return None
    name, members = condition.args
    return (name.tag, _MARKS[members.tag]) if type(members) is Special and members.tag in _MARKS else None


def _declared(node: Node, question: Question, fixed: frozenset[str]) -> Node:
    """With the symbols that its clause lets range freely marked, unless they are the problem's own variables."""
    if type(node) is not Qualified:
        return node
    main, *conditions = node.args
    conditions = _name_by_name(conditions)
    candidates = _in_values(main) - fixed - {"x", "y", "z"}
    marks = {}
    for condition in list(conditions):
        pair = _mark_of(condition)
        if pair is not None and pair[0] in candidates and not (question.spells(pair[0]) and _is_variable(*pair, main)):
            marks[pair[0]] = pair[1]
            conditions.remove(condition)
    return _marked(Qualified(node.tag, (main, *conditions)) if conditions or node.tag else main, marks)


def _is_variable(name: str, mark: str, main: Node) -> bool:
    """For a name that the question uses. The `k` of a multiple of π is a counter all the same."""
    return mark != COUNTER or Symbol("pi") not in main.walk() or len(_in_values(main)) > 1


def _implied(reference: Node, answer: Node, question: Question) -> dict[str, str]:
    """The parameters that a reference leaves undeclared: letters of the usual sort that the question does not fix."""
    names = _in_values(reference) - set(parameters(reference))
    if type(reference) is Qualified:
        names -= {name for condition in reference.args[1:] for name in condition.symbols}
    if len(names) == 1 and names <= _COUNTERS and any(each.tag in ("pi", "deg:1") for each in reference.walk()):
        is_declared = type(answer) is Qualified and nodes.INTEGERS in answer.walk()
        if (is_declared or question.is_about("a family")) and not question.spells(min(names)):
            return {min(names): COUNTER}
    if names == {"k"} and _lists_integers(reference, question):
        return {"k": COUNTER}
    if not any(Symbol(name).letter in _CONSTANTS | _OF_VECTORS for name in names) or is_region(reference):
        return {}
    return {name: FREE for name in names if _is_free_constant(name, reference, question)}


def _lists_integers(reference: Node, question: Question) -> bool:
    """As `n = 4k + 3` does. With a real `k`, it would be the same family as any other line."""
    is_asked = Question(question.request).is_about("all integers") and not question.spells("k")
    return is_asked and not any(type(each) is nodes.Call for each in reference.walk())


def _is_free_constant(name: str, reference: Node, question: Question) -> bool:
    letter = Symbol(name).letter
    is_usual = name == "C" or (letter in ("C", "c") and name[2:].isdecimal())
    if letter in _PHASES and question.is_about("a general solution") and not question.spells(name):
        return any(is_operation(each, "sin", "cos") and Symbol(name) in each.args[0].args for each in reference.walk())
    if not is_usual and (letter not in _CONSTANTS | _OF_VECTORS or not question.text):
        return False
    if question.is_about("integration") or question.is_about("a general solution"):
        is_numbered_or_capital = letter in _CONSTANTS and (letter.isupper() or "_" in name)
        if is_usual or (is_numbered_or_capital and not question.spells(name)):
            return True
    if question.spells(name) or question.is_physical:
        return False
    is_asked = question.is_about("a family") or question.is_about("integration")
    is_time = name == "t" and any(is_operation(each, "^", "exp", "sin", "cos") for each in reference.walk())
    shortest = 3 if is_asked else 2  # a general solution may be `CT`
    if any(_is_acronym(each) and name in each.symbols and len(each.args) >= shortest for each in reference.walk()):
        return False
    return is_usual or (is_asked and (letter in _CONSTANTS or (_has_vectors(reference) and not is_time)))


def _is_acronym(node: Node) -> bool:
    """Such as `MC`, which is read as a product."""
    return is_operation(node, "*") and all(
        type(part) is Symbol and len(part.tag) == 1 and part.tag.isupper() for part in node.args
    )


def _with_bound_name(reference: Node, answer: Node) -> Node:
    """The answer with the one variable that its clause ranges over renamed to the reference's."""
    if type(reference) is not Qualified or type(answer) is not Qualified:
        return answer
    expected, given = (
        {
            name
            for condition in side.args[1:]
            if condition.tag != "=" or nodes.is_degree(condition)
            for name in condition.symbols
        }
        - other.symbols
        for side, other in ((reference, answer), (answer, reference))
    )
    if len(expected) != 1 or len(given) != 1:
        return answer
    name = Symbol(min(expected))
    starts = [_first_index(side) for side in (reference, answer)]
    if starts[0] is None or starts[1] is None or starts[0] == starts[1]:
        return answer.substitute({min(given): name})
    shifted = nodes.operation("+", name, nodes.integer(starts[1] - starts[0]))
    return Qualified(answer.tag, (answer.args[0].substitute({min(given): shifted}), *reference.args[1:]))


def _first_index(node: Node) -> int | None:
    """Where `n = 1, 2, 3, ...` starts, if that is the only condition."""
    is_listed = len(node.args) == 2 and node.args[1].tag == "∈"
    return {"Z+": 1, "Z0+": 0}.get(node.args[1].args[1].tag) if is_listed else None
