"""Each step of a proof, turned into calls to the kernel's prover."""

from collections import deque
from collections.abc import Iterable
from itertools import combinations

from ._algebra import REST, degree, with_rest
from ._scope import Fact, Function, Place, Scope
from ._syntax import Chain, Node, Parser, Reason
from ._tokens import Malformed, Step
from .kernel.prover import Prover
from .kernel.refusals import Refused, limit
from .kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Claim, add
from .kernel.terms import Term, number, substitute, total, variable

MAX_BLOCKS = 12


class Progress:
    """Where the check has got to, so that a refusal can be explained."""

    line: int | None = None
    attempt: tuple[Prover, Claim] | None = None
    """The claim that is being proved."""


class Block:
    """The steps that prove one goal: the statement's, a lemma's, or that of a case."""

    def __init__(self, steps: deque[Step], scope: Scope, prover: Prover, progress: Progress, depth: int = 0) -> None:
        limit(depth, MAX_BLOCKS, "lemmas and cases inside one another")
        self._steps, self._scope, self._prover, self._progress, self._depth = steps, scope, prover, progress, depth
        self._otherwise: Claim | None = None

    def run(self) -> None:
        """Take steps until the goal is proved, or none is left."""
        actions = {
            "let": self._let,
            "have": self._have,
            "qed": self._qed,
            "contradiction": self._contradiction,
            "lemma": self._lemma,
            "case": self._case,
            "else": self._else,
            "wlog": self._wlog,
            "substitute": self._substitute,
        }
        while self._steps and not self._prover.done:
            step = self._steps.popleft()
            self._progress.line, self._progress.attempt = step.line, None
            if step.keyword not in actions:
                raise Malformed(f"a proof can't have a `{step.keyword}` line. The statement is fixed")
            actions[step.keyword](self._scope.parser(step))

    def _let(self, parser: Parser) -> None:
        def definition() -> None:
            name, parameters = parser.name(), []
            if parser.take("("):
                parameters = parser.several(parser.name)
                parser.expect(")")
            parser.expect("=")
            parser.local = set(parameters)
            body = parser.expression()
            self._scope.define(name, Function(parameters, body) if parameters else self._scope.term(body))

        parser.several(definition)
        parser.end()

    def _have(self, parser: Parser) -> None:
        label, chain = parser.label(), parser.chain(with_reasons=True)
        parser.end()
        self._scope.require_unused(label)
        progress = self._progress

        def prove_again(scope: Scope, place: Place) -> None:
            before = progress.line, progress.attempt
            _prove_chain(scope, chain, place, progress)
            progress.line, progress.attempt = before

        self._scope.define(label, Fact(_prove_chain(self._scope, chain, Place(), progress), prove_again))

    def _qed(self, parser: Parser) -> None:
        parser.take(":")
        goal = self._prover.goal
        if parser.peek().text in ("", "by"):
            reason = parser.reason()
            parser.end()
            self._progress.attempt = self._prover, goal
            self._prover.conclude(_justification(self._scope, goal, reason, Place()), reason.power)
        else:
            chain = parser.chain(with_reasons=True)
            parser.end()
            proved = _prove_chain(self._scope, chain, Place(), self._progress)
            self._progress.attempt = self._prover, goal
            self._prover.conclude(goal.gap if self._prover.context.shows(goal.gap, goal.signs) else proved.gap)

    def _contradiction(self, parser: Parser) -> None:
        parser.expect("by")
        by = self._scope.term(parser.expression())
        parser.end()
        self._prover.contradiction(with_rest(self._prover.context, number(0), by + REST, POSITIVE))

    def _lemma(self, parser: Parser) -> None:
        label, claim = self._labelled_claim(parser)
        self._prover.lemma(claim, lambda inner: self._inner(inner, {}))
        self._scope.define(label, Fact(claim))

    def _case(self, parser: Parser) -> None:
        label, condition = self._labelled_claim(parser)
        self._prover.case(condition, lambda inner: self._inner(inner, {label: condition}))
        self._otherwise = condition.negation()
        if self._prover.done and self._steps and self._steps[0] == ("qed", self._steps[0].line, []):
            self._steps.popleft()  # the cases have covered everything, so it has nothing left to prove

    def _else(self, parser: Parser) -> None:
        label = parser.name() if parser.peek().kind == "name" else None
        parser.end()
        if self._otherwise is None:
            raise Malformed("`else` must follow the `qed` of a case")
        self._scope.define(label, Fact(self._otherwise))

    def _labelled_claim(self, parser: Parser) -> tuple[str | None, Claim]:
        label, chain = parser.label(), parser.chain()
        parser.end()
        self._scope.require_unused(label)
        if len(chain.links) > 1:
            raise Malformed("a lemma or a case takes one relation")
        return label, Claim(self._scope.term(chain.first), self._scope.term(chain.links[0].right), chain.links[0].signs)

    def _inner(self, prover: Prover, facts: dict[str | None, Claim]) -> None:
        line, scope = self._progress.line, self._scope.within(prover)
        for label, claim in facts.items():
            scope.define(label, Fact(claim))
        Block(self._steps, scope, prover, self._progress, self._depth + 1).run()
        self._progress.line, self._progress.attempt = line, None

    def _wlog(self, parser: Parser) -> None:
        label, chain = parser.label(), parser.chain()
        parser.end()
        sides, signs = [chain.first, *(link.right for link in chain.links)], {link.signs for link in chain.links}
        if signs in ({NONNEGATIVE}, {NONPOSITIVE}):
            names = self._variables(sides if signs == {NONNEGATIVE} else reversed(sides))
            self._prover.assume_order(names)
            for first, last in combinations(range(len(names)), 2):
                if last > first + 1:
                    high, middle, low = (variable(names[k]) for k in (first, last - 1, last))
                    self._prover.have(Claim(high, low, NONNEGATIVE), (high - middle) + (middle - low))
            claim = Claim(variable(names[0]), variable(names[-1]), NONNEGATIVE)
        elif signs != {ZERO} or len(sides) != 2:
            raise Malformed("`wlog` takes an order, `a = max(a, b, c)`, `a = min(a, b, c)` or a normalisation")
        elif sides[0].kind == "name" and sides[1].kind == "call" and sides[1].text in ("max", "min"):
            (name,), names = self._variables(sides[:1]), self._variables(sides[1].parts)
            if name not in names or label:
                raise Malformed("write `wlog a = max(a, b, c)`, with no name. Then `a - b` is visibly nonnegative")
            start = names.index(name)
            self._prover.assume_extreme(names[start:] + names[:start], largest=sides[1].text == "max")
            return
        else:
            quantity, size = map(self._scope.term, sides)
            goal_degree = degree(self._prover.goal.gap)
            self._prover.assume_scale(quantity, size, degree=degree(quantity), goal_degree=goal_degree)
            claim = Claim(quantity, size, ZERO)
        self._scope.define(label, Fact(claim))

    def _variables(self, nodes: Iterable[Node]) -> list[str]:
        names = [node.text for node in nodes]
        if not set(names) <= set(self._scope.variables):
            raise Malformed("`wlog` can order only variables")
        return names

    def _substitute(self, parser: Parser) -> None:
        scope = self._scope
        if not (assigned := parser.assigned_after("where")):
            raise Malformed("`substitute` needs `where`, with each new variable in terms of the old ones")
        parser.local = set(assigned)
        old = parser.several(parser.assignment)
        parser.take(",")
        parser.expect("where")
        new: dict[str, Term] = {}
        for name, node in parser.several(parser.assignment):
            scope.require_unused(name)
            new[name] = scope.term(node, Place(parameters=new))
        parser.end()
        images = {
            name: scope.term(node, Place(parameters={each: variable(each) for each in new})) for name, node in old
        }
        self._prover.change_variables(images, new)
        scope.variables, self._otherwise = self._prover.context.variables, None
        for name, meaning in scope.names.items():
            if isinstance(meaning, Fact):
                scope.names[name] = Fact(meaning.claim.at(images))
            elif isinstance(meaning, Term) and name not in scope.variables:
                scope.names[name] = substitute(meaning, images)
        scope.names.update({name: variable(name) for name in new})


def _prove_chain(scope: Scope, chain: Chain, place: Place, progress: Progress) -> Claim:
    """Prove each link, and then the relation between the two ends."""
    assert scope.prover
    first = left = scope.term(chain.first, place)
    signs, gaps, equalities = ZERO, list[Term](), list[Term]()
    for link in chain.links:
        progress.line, progress.attempt = link.line, None
        claim = Claim(left, left := scope.term(link.right, place), link.signs)
        progress.attempt = scope.prover, claim
        scope.prover.have(claim, _justification(scope, claim, link.reason, place), link.reason.power)
        signs = add(signs, link.signs)
        (equalities if link.signs == ZERO else gaps).append(claim.gap)
    whole = Claim(first, left, signs)
    if signs == ANY:
        raise Refused("the relations of a chain must all point the same way")
    if len(chain.links) > 1:
        scope.prover.have(
            whole, total([*gaps, *(-gap if signs <= NONPOSITIVE and gaps else gap for gap in equalities)])
        )
    return whole


def _justification(scope: Scope, claim: Claim, reason: Reason, place: Place) -> Term:
    """The expression after `by`. Where there is none, the gap must have a visible sign by itself."""
    assert scope.prover
    gap = claim.left**reason.power - claim.right**reason.power
    if reason.expression is None:
        return gap
    by = scope.term(reason.expression, place._replace(parameters={} if "rest" in scope.names else {"rest": REST}))
    return with_rest(scope.prover.context, gap, by, claim.signs) if REST.data in by.variables else by
