"""From what a problem's phrases said to its formal statement."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from itertools import pairwise, permutations

from ._formulas import Formula
from ._terms import ZERO, NotUnderstood, Relation, Term

_CONSTANT = "C"
_MOST_IN_A_SYMMETRIC_SUM = 4


class Problem:
    """It gathers variables, conditions and a goal in any order, and checks that they fit when all are in."""

    def __init__(self) -> None:
        self.has_triangle = False
        self._lists: list[tuple[str, ...]] = []
        self._mentioned: set[str] = set()
        self._conditions: list[Relation] = []
        self._goals: list[Relation] = []
        self._sought: tuple[str, str] | None = None

    def add(self, formula: Formula, *, are_real: bool = False) -> None:
        if formula.is_bare and not are_real:
            self._mentioned.update(*formula.lists)
        else:
            self._lists += formula.lists
        self.assume(formula.relations)

    def assume(self, relations: Iterable[Relation]) -> None:
        self._conditions += relations

    def add_triangle(self, sides: Sequence[Term]) -> None:
        if len(set(sides)) != 3 or len(sides) != 3:
            raise NotUnderstood("a triangle does not have three sides")
        self.has_triangle = True
        self.assume(Relation(side, ">", ZERO) for side in sides)
        self.assume(Relation(Term("+", (sides[i], sides[i - 2])), ">", sides[i - 1]) for i in range(3))

    def seek(self, constant: Formula, extreme: str) -> None:
        if not constant.is_bare or len(constant.lists[0]) > 1:
            raise NotUnderstood("the constant is not one name")
        self._sought = constant.lists[0][0], extreme

    def claim(self, formula: Formula) -> None:
        self._goals = formula.relations

    def statement(self) -> str:
        variables = list(dict.fromkeys(name for names in self._lists for name in names))
        conditions, goal = self._without_abbreviations(variables)
        allowed = {self._sought[0]} if self._sought else set()
        if allowed & set(variables) or _CONSTANT in variables:
            raise NotUnderstood("the constant's name is also a variable's")
        if strangers := self._mentioned.union(goal.names - allowed, *(c.names for c in conditions)) - set(variables):
            raise NotUnderstood(f"nothing says what {min(strangers)} is")
        if any(each.symbol == "?" for each in conditions) or (goal.symbol == "?") == bool(self._sought):
            raise NotUnderstood("the blank is missing or out of place")
        conditions = list(dict.fromkeys(map(self._written_out, conditions)))
        goal, signs = self._written_out(goal), _signs(conditions)
        lines = [
            f"given {', '.join(names)} {symbol} 0"
            for symbol in (">", ">=")
            if (names := [name for name in variables if signs.get(name) == symbol])
        ]
        hypotheses = [each for each in conditions if not _is_said_by_sign(each, signs)]
        lines += [f"given h{number}: {each}" for number, each in enumerate(hypotheses, start=1)]
        if self._sought:
            name, extreme = self._sought
            goal = goal.substitute({name: Term(_CONSTANT)})
            _check_bound(goal, extreme, signs)
            lines.append(f"find {extreme} {_CONSTANT}")
        return "\n".join([*lines, f"prove {goal}"])

    def _without_abbreviations(self, variables: Collection[str]) -> tuple[list[Relation], Relation]:
        """`u = ab + bc` names an expression if u is no variable, as does `S = ... >= C` in the goal."""
        if not self._goals:
            raise NotUnderstood("the goal is no relation")
        *labels, goal = self._goals
        taken = {*variables, self._sought[0] if self._sought else ""}
        meanings: dict[str, Term] = {}
        conditions = []
        for each in (*self._conditions, *labels):
            if each.symbol == "=" and each.left.is_name and each.left.head not in {*taken, *meanings}:
                meanings[each.left.head] = each.right.substitute(meanings)
            elif each in labels:
                raise NotUnderstood("the goal is more than one relation")
            else:
                conditions.append(each)
        if any(self._sought and self._sought[0] in meaning.names for meaning in meanings.values()):
            raise NotUnderstood("an abbreviation holds the constant")
        return [each.substitute(meanings) for each in conditions], goal.substitute(meanings)

    def _written_out(self, relation: Relation) -> Relation:
        return Relation(self._expanded(relation.left), relation.symbol, self._expanded(relation.right))

    def _expanded(self, term: Term) -> Term:
        if not term.args:
            return term
        if not term.head.startswith("sum"):
            return Term(term.head, tuple(map(self._expanded, term.args)))
        summand = term.args[0]
        if self._expanded(summand) != summand:
            raise NotUnderstood("a sum is taken of a sum")
        cycles = {names for names in self._lists if len(names) > 1 and summand.names.intersection(names)}
        cycle = cycles.pop() if len(cycles) == 1 else ()
        # In `a, b, c, k`, the sum is unlikely to move k.
        is_a_run = all(a[:-1] == b[:-1] and ord(b[-1]) == ord(a[-1]) + 1 for a, b in pairwise(cycle))
        longest = {"sum": 3, "sum_sym": _MOST_IN_A_SYMMETRIC_SUM}.get(term.head, len(cycle))
        if not is_a_run or not 3 <= len(cycle) <= longest:
            raise NotUnderstood("it is not clear what a sum runs over")
        rotations = [cycle[start:] + cycle[:start] for start in range(len(cycle))]
        orders = permutations(cycle) if term.head == "sum_sym" else rotations
        terms = [summand.substitute(dict(zip(cycle, map(Term, order), strict=True))) for order in orders]
        return reduce(lambda total, each: Term("+", (total, each)), terms)


def _signs(conditions: Sequence[Relation]) -> dict[str, str]:
    """`>` or `>=` for each variable that is said to be at least a number, or a variable, that is not negative."""
    signs: dict[str, str] = {}
    for _ in conditions:  # a round for each link of the longest possible chain
        for each in conditions:
            if not each.ordered or not each.ordered[0].is_name:
                continue
            larger, smaller = each.ordered
            value = smaller.rational
            floor = signs.get(smaller.head) if value is None else None if value < 0 else ">" if value else ">="
            if floor and signs.get(larger.head) != ">":
                signs[larger.head] = floor if each.symbol.endswith("=") else ">"
    return signs


def _is_said_by_sign(condition: Relation, signs: Collection[str]) -> bool:
    return condition.ordered is not None and condition.ordered[0].head in signs and condition.ordered[1].rational == 0


def _check_bound(goal: Relation, extreme: str, signed: Collection[str]) -> None:
    if goal.ordered is None or _CONSTANT not in goal.names:
        raise NotUnderstood("the goal is not an inequality in the constant")
    if not goal.symbol.endswith("="):
        raise NotUnderstood("the inequality is strict, so there may be no best constant")
    if _slope_sign(Term("-", goal.ordered), signed) == (1 if extreme == "largest" else -1):
        raise NotUnderstood(f"there is no {extreme} constant, since going further only weakens the inequality")


def _slope_sign(term: Term, signed: Collection[str]) -> int:
    """The sign of the constant's coefficient, as `_sign` gives it. The term must hold the constant, and linearly."""
    holds = [_CONSTANT in arg.names for arg in term.args]
    match term.head, holds:
        case _, []:
            return 1
        case "neg", _:
            return -_slope_sign(term.args[0], signed)
        case "+" | "-", _:
            parts = zip(term.args, (1, 1 if term.head == "+" else -1), holds, strict=True)
            found = {sign * _slope_sign(arg, signed) for arg, sign, is_held in parts if is_held}
            return found.pop() if len(found) == 1 else 0
        case ("*" | "/", [True, False]) | ("*", [False, True]):
            return _slope_sign(term.args[holds.index(True)], signed) * _sign(term.args[holds.index(False)], signed)
    raise NotUnderstood("the constant does not enter linearly")


def _sign(term: Term, signed: Collection[str]) -> int:
    """1 if the term is plainly never negative, -1 if it is plainly never positive, and otherwise 0."""
    match term.head, [_sign(arg, signed) for arg in term.args]:
        case _, []:
            return int(not term.is_name or term.head in signed)
        case "sqrt" | "abs", _:
            return 1
        case "neg", [sign]:
            return -sign
        case "*" | "/", [left, right]:
            return left * right
        case "-", [left, right]:
            return left if left == -right else 0
        case "^", [base, _]:
            return int(base == 1 or (term.args[1].rational or 0) % 2 == 0)
        case _, signs:
            return int(set(signs) == {1})
    return 0
