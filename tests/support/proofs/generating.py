"""Small random statements, each with a likely proof. Only those that the checker accepts are mutated."""

VARIABLES = "abc"


def expression(random, depth=2, names=VARIABLES):
    """Any expression, safe to use as a factor or a base."""
    if depth <= 0 or random.random() < 0.2:
        return random.choice([*names * (6 // max(len(names), 1)), "1", "2", "3"])
    x, y = (expression(random, depth - 1, names) for _ in range(2))
    plain = [f"({x} + {y})", f"({x} - {y})", f"({x}*{y})"]
    others = [f"({x}/{y})", f"(-{x})", f"({x}^2)", f"({x}^3)", f"sqrt({x})", f"cbrt({x})", f"abs({x})"]
    rare = [f"root({x}, 4)", f"({x}^(2/3))", f"({x}^(-1/2))", f"({x}^0)", f"max({x}, {y})", f"min({x}, {y})"]
    return random.choice(random.choice([plain, plain, others, others, rare]))


def signs(random, relations=(">", ">", ">=", ">=", "<", "<=", "!=", "", "")):
    """Lines that give some of the variables a sign."""
    return "".join(f"given {name} {relation} 0\n" for name in VARIABLES if (relation := random.choice(relations)))


def _positives(random):
    return signs(random, (">", ">", ">="))


def _small(random, count, depth=1):
    return [expression(random, depth) for _ in range(count)]


def _relation(random):
    return random.choice([">=", ">=", ">", ">", "=", "<=", "<", "!="])


def visible_sign(random):
    given = f"given h1: {expression(random, 1)} {_relation(random)} {random.choice('0012')}\n" * random.randrange(2)
    return f"{signs(random)}{given}prove {expression(random, 3)} {_relation(random)} 0", "qed"


def combination(random):
    x, y, z = _small(random, 3, 2)
    form = random.choice(["{0} + {1}", "{0}*{1}", "{0}/{1}", "{0}*{2}^2 + {1}", "sqrt({0})*{1}", "{0}^3 + {1}*a"])
    givens = f"{signs(random)}given h1: {x} {_relation(random)} 0\ngiven h2: {y} {_relation(random)} 0\n"
    return f"{givens}prove {form.format(x, y, z)} {_relation(random)} 0", f"qed by {form.format('h1', 'h2', z)}"


def cancelling(random):
    (x, y), relation = _small(random, 2), _relation(random)
    factor = random.choice([y, f"{y}^2", f"sqrt({y})", f"abs({y})"])
    proof = random.choice([f"qed by h1/{factor}", "qed", "qed by h1*rest", f"qed by sqrt({x})^2"])
    return f"{signs(random)}given h2: {y} > 0\ngiven h1: {x}*{factor} {relation} 0\nprove {x} {relation} 0", proof


def roots(random):
    (x, y), degree = _small(random, 2), random.choice([2, 2, 2, 3, 4, 6])
    i, j = (random.choice([1, 1, 2, 2, 3, 4, -1, -2]) for _ in range(2))
    pieces = [
        random.choice([f"{base}^({k}/{degree})", f"abs({base})^({k}/{degree})", f"root({base}^({k}), {degree})"])
        for base, k in ((x, i), (y, j))
    ]
    given = f"given {x} {_relation(random)} 0\n" * random.randrange(2)
    goal = f"root({x}^({i})*{y}^({j}), {degree}) = {random.choice(['', '', '-'])}{'*'.join(pieces)}"
    return f"{signs(random)}{given}prove {goal}", "qed"


def equality(random):
    left, right = random.choice([("a*b", "c"), ("a*b*c", "1"), ("a*b", "a*c"), ("a^2", "b*c"), ("a", "-b"), ("a", "0")])
    if random.random() < 0.4:
        left, right = _small(random, 2)
    form = random.choice(["sqrt({})", "cbrt({})", "abs({})", "1/({})", "({})/a", "({})*b", "sqrt(({})*c)", "({})^2"])
    first = form.format(left)
    if form in ("sqrt({})", "cbrt({})", "abs({})") and "(" not in left:
        first = "*".join(map(form.format, left.split("*")))
    goal = random.choice(
        [f"{first} = {form.format(right)}"] * 3 + [f"{random.choice('abc')} = {expression(random, 1)}"]
    )
    return f"{signs(random)}given h1: {left} = {right}\nprove {goal}", "qed"


def powers(random):
    (x, y), n = _small(random, 2), random.choice([2, 2, 3, 4])
    relation = _relation(random)
    statement = f"{signs(random)}given h1: {x}^{n} {relation} {y}^{n}\nprove {x} {relation} {y}"
    return statement, f"qed by power {n}: h1"


def cases(random):
    (x, y), relation = _small(random, 2), random.choice([">=", ">", "<", "<="])
    goal = random.choice([f"abs({x} - {y}) >= {x} - {y}", f"max({x}, {y}) >= {y}", f"min({x}, {y}) <= {x}"])
    return random.choice(
        [
            (f"{signs(random)}prove {goal}", f"case k: {x} {relation} {y}\nqed\nelse m\nqed"),
            (
                f"given h1: {x}*{y} > 0\ngiven h2: {x} >= 0\nprove {y} > 0",
                f"case k: {y} <= 0\ncontradiction by h1 + h2*k\nqed",
            ),
            (
                f"given h1: {x}^3 >= 1\nprove {x} > 0",
                f"lemma m: {x} > 0\ncase k: {x} <= 0\ncontradiction by h1 + k^3\nqed\nqed by m",
            ),
        ]
    )


def order(random):
    form = expression(random, 1, "x")
    f, g, k = (form.replace("abs", "ABS").replace("max", "MAX").replace("x", name).lower() for name in VARIABLES)
    givens = signs(random, [random.choice([">", ">=", ""])])
    goal, proof = random.choice(
        [
            (f"abs(a - b)*({f} + {g})^2 >= 0", "wlog a >= b\nqed"),
            (f"(a - b)*({f} - {g}) >= 0", "wlog h: a >= b\nqed by h^2*rest"),
            ("max(a, b) + min(a, b) = a + b", "wlog a >= b\nqed"),
            ("abs(a - b) + abs(b - c) + abs(c - a) = 2*max(a, b, c) - 2*min(a, b, c)", "wlog a >= b >= c\nqed"),
            (f"abs((a - b)*(b - c)*(c - a))*({f}*{g}*{k})^2 >= 0", "wlog a >= b >= c\nqed"),
            (
                "(a - b)*(a - c) + (b - c)*(b - a) + (c - a)*(c - b) >= 0",
                "wlog a = max(a, b, c)\nqed by (a - b)*(a - c) + (b - c)^2",
            ),
        ]
    )
    return f"{givens}prove {goal}", proof


def scale(random):
    quantity, size = random.choice(["a", "(a + b)", "sqrt(a*b)", "(a^2/b)", "cbrt(a*b*c)"]), random.choice("1123")
    other = random.choice(["b", "c", "(b - c)", "(2*c)"])
    goal = f"{quantity}^2 + {other}^2 >= 2*{quantity}*{other}"
    return f"{_positives(random)}prove {goal}", f"wlog {quantity} = {size}\nqed by ({size} - {other})^2"


def substitution(random):
    y = expression(random, 1, "bc")
    given, image, definition = random.choice(
        [
            (f"a {random.choice(['>', '>='])} {y}", f"{y} + x", f"a - {y}"),
            ("a >= 0", "x^2", "sqrt(a)"),
            ("a > 0", "1/x", "1/a"),
            ("a*b > 0", "x/b", "a*b"),
            ("a <= 0", "-x", "-a"),
            ("a > 0", "a*x", "1"),
        ]
    )
    goal = random.choice([given, f"a^3 >= {y}^3", f"{expression(random)} {_relation(random)} 0"])
    return f"{signs(random)}given {given}\nprove {goal}", f"substitute a = {image} where x = {definition}\nqed"


def carrying(random):
    form = random.choice(["{0}^3", "{0}^2", "({0} + 1)*({0} - 1)^2", "{0} + 1", "abs({0}) + {0}", "{0}*({0} + 2)"])
    image, step = expression(random), f"have h: {form.format('a')} >= 0\n"
    return random.choice(
        [
            (f"{_positives(random)}prove {form.format(image)} >= 0", f"{step}qed by h[a={image}]"),
            (f"{_positives(random)}prove {' + '.join(map(form.format, VARIABLES))} >= 0", f"{step}qed by cyc(h)"),
        ]
    )


THEOREMS = {
    "amgm({0}, {1})": "{0} + {1} - 2*sqrt({0}*{1})",
    "amgm({0}, {1}, {2})": "{0} + {1} + {2} - 3*cbrt({0}*{1}*{2})",
    "amgm([{0}, {1}], [2, 1])": "2*{0} + {1} - 3*cbrt({0}^2*{1})",
    "titu([{0}, {1}], [{2}, {3}])": "{0}^2/{2} + {1}^2/{3} - ({0} + {1})^2/({2} + {3})",
    "holder([{0}, {1}], [{2}, {3}])": "({0} + {1})*({2} + {3}) - (sqrt({0}*{2}) + sqrt({1}*{3}))^2",
    "holder([{0}, {1}], [1, 1], [1, 1])": "4*({0} + {1}) - (cbrt({0}) + cbrt({1}))^3",
    "minkowski([{0}, {1}], [{2}, 1])": "sqrt({0}^2 + {1}^2) + sqrt({2}^2 + 1) - sqrt(({0} + {2})^2 + ({1} + 1)^2)",
    "jensen(3, [{0}, {1}])": "{0}^3 + {1}^3 - 2*(({0} + {1})/2)^3",
    "jensen(-1, [{0}, {1}], [{2}, 1])": "{2}/{0} + 1/{1} - ({2} + 1)^2/({2}*{0} + {1})",
    "jensen(1/3, [{0}, {1}])": "2*cbrt(({0} + {1})/2) - cbrt({0}) - cbrt({1})",
    "powermean(3, 1, [{0}, {1}])": "(({0}^3 + {1}^3)/2)^(1/3) - ({0} + {1})/2",
    "schur({0}, {1}, {2})": "{0}*({0} - {1})*({0} - {2}) + {1}*({1} - {2})*({1} - {0}) + {2}*({2} - {0})*({2} - {1})",
    "chebyshev([{0}, {1}], [{0}^2, {1}^2])": "2*({0}^3 + {1}^3) - ({0} + {1})*({0}^2 + {1}^2)",
    "rearrange([{0}^2, {1}^2], [{0}, {1}], [{1}, {0}])": "{0}^3 + {1}^3 - {0}^2*{1} - {1}^2*{0}",
    "multiply(amgm({0}, 1), amgm({1}, 1))": "({0} + 1)*({1} + 1) - 4*sqrt({0})*sqrt({1})",
}


def theorem(random):
    (call, meaning), arguments = random.choice(list(THEOREMS.items())), _small(random, 4, random.randrange(2))
    return f"{_positives(random)}prove {meaning.format(*arguments)} >= 0", f"qed by {call.format(*arguments)}"


def _coordinates(random, a, limit=""):
    return f"witness a = {a}, b = {random.choice('0123')}{limit}"


def bound(random):
    best, place = random.choice(["0", "1", "2", "(1/2)", "sqrt(2)", "(-1)"]), random.choice("012")
    weight, multiplier = (random.choice(["1", "b", "(a + b)", "a^2", expression(random, 1, "ab")]) for _ in range(2))
    slack, a, limit = random.choice(
        [
            (f"(a - {place})^2", place, ""),
            (f"(a - {place})^2", f"{place} + t", " as t -> 0"),
            ("sqrt(a)", "t", " as t -> 0"),
            ("1/(1 + a)", "t", " as t -> infinity"),
            ("a^2/(1 + sqrt(1 + a))", "1 - t", " as t -> 1-"),
        ]
    )
    direction, relation, plus = random.choice([("largest", ">=", "+"), ("largest", ">", "+"), ("smallest", "<=", "-")])
    givens = f"given a {random.choice(['>', '>='])} 0\ngiven b {random.choice(['>', '>='])} 0\n"
    goal = f"{best}*{multiplier} {plus} {weight}*{slack} {relation} C*{multiplier}"
    proof = f"answer {best}\nqed by {weight}*{slack}\n{_coordinates(random, a, limit)}"
    return f"{givens}find {direction} C\nprove {goal}", proof


def comparison(random):
    answer, gap = random.choice([">=", "<=", ">", "<", "=", "none"]), expression(random, 2, "ab")
    places = [("0", ""), ("1", ""), ("2", ""), ("-1", ""), ("t", " as t -> 0"), ("t", " as t -> infinity")]
    witnesses = "\n".join(_coordinates(random, *random.choice(places)) for _ in range(2))
    givens = f"given a {random.choice(['>', '>=', '!='])} 0\ngiven b >= 0\n"
    return f"{givens}prove {gap} ? 0", f"answer {answer}\n" + "qed\n" * (answer != "none") + witnesses


FAMILIES = [
    *(visible_sign, combination, cancelling, roots, roots, equality, powers, cases),
    *(order, scale, substitution, carrying, theorem, bound, comparison),
]
