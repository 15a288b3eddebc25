"""Submissions that are built to take time or memory, each a statement and a proof. None of them proves its goal."""

from sympy import prime

FALSE = "given a, b, c, d > 0\nprove a >= b + c + d"
BOUND = "given a, b > 0\nfind largest C\nprove a^2 + b^2 >= C*a*b"
SETTLED = "answer 2\nqed by (a - b)^2\n"
NAMES = [f"x{k}" for k in range(60)]
WIDE = f"given {', '.join(NAMES)} > 0\nprove x0 >= x1"
ROOTS = [f"sqrt({prime(k)})" for k in range(1, 41)]


def _lines(template, count, start=1):
    return "".join(template.format(k=k, before=k - 1) + "\n" for k in range(start, start + count))


def _nested(template, times, inside="a"):
    for _ in range(times):
        inside = template.format(inside)
    return inside


_EXPRESSIONS = {
    "a high power": "(a + b + c + d + 1)^900",
    "a power of a power": "((a + b)^1000)^1000",
    "a tower of numbers": "9^9^9^9",
    "a huge number": "((10^999)^999)^999",
    "a long number": "9" * 40_000,
    "long coefficients": f"({'9' * 500}a + {'7' * 499}1b + c)^12 + (a + {'8' * 500}d + 1)^12",
    "a long fraction": "+".join(f"1/{10**300 + k}" for k in range(140)),
    "one variable to a high degree": "+".join(f"(a + {k})^900" for k in range(1, 60)),
    "many divisors": "+".join(f"1/(a + {k}b + c^2 + {k * k}d)" for k in range(1, 400)),
    "a long product": "*".join(f"(a + {k}b - c + {k * k}d)" for k in range(1, 900)),
    "sparse products": "*".join(f"(a^{k} + b^{k * k % 31} + c^{k**3 % 29} + d)" for k in range(1, 30)),
    "deep brackets": "(" * 20_000 + "a" + ")" * 20_000,
    "many signs": "-" * 40_000 + "a",
    "many root signs": "√" * 40_000 + "a",
    "nested sums": "\\sum " * 5_000 + "a",
    "nested fractions": "\\frac" * 5_000 + " a",
    "a long sum": "+".join(["a"] * 24_000),
    "long words": "+".join(["abcd" * 10] * 1_200),
    "nested roots": _nested("sqrt(1 + b + {})", 18) + "^40",
    "a continued fraction": _nested("1/(a + b + c + d*{})", 18),
    "many roots": "(" + "+".join(f"sqrt(a + {k}b)" for k in range(1, 50)) + ")^8",
    "roots of high order": "(root(a + b, 359) + root(a + b, 353) + root(c + d, 349))^300",
    "roots to factor": "+".join(f"0sqrt((a + {k}b + c)^6*(a + d)^2 + {k}a^24 + b^24)" for k in range(1, 300)),
    "roots of cyclotomic polynomials": "+".join(f"0cbrt({k**24}a^24 - b^12*c^12*{2**24})" for k in range(1, 7)),
    "roots of products of many factors": "+".join(
        f"0cbrt(0 + 1*({'*'.join(f'(a + {j}b + {k})' for j in range(-5, 6))} + a) - a)" for k in range(1, 200)
    ),
    "roots of semiprimes": "+".join(f"0sqrt({4294967291 * (4294967279 - 2 * k)})" for k in range(900)),
    "nested cyclic sums": _nested("sym({} + a)", 12),
    "nested maxima": "max(" + ", ".join(f"a + {k}b - {k * k}c" for k in range(14)) + ")",
    "a long Cauchy": "cauchy([" + ",".join(["a"] * 9_000) + "], [" + ",".join(["b"] * 9_000) + "])",
    "a long rearrangement": "rearrange(" + ",".join(["[" + ",".join(["a"] * 7_000) + "]"] * 3) + ")",
    "awkward weights": f"amgm([a + b, c + d], [1/{10**3000 + 1}, 1/{10**3000 + 3}])",
    "many weights": f"amgm([{','.join('a' * 200)}], [{','.join(f'1/{10**100 + k}' for k in range(200))}])",
    "nested theorems": _nested("amgm({0}, b)", 18),
    "a long division": "(a - 3b + c - 1)^40*rest + (a + b + c + d)^25",
    "a division in roots": "(root(a, 300) - 1)^9*rest + (a + b + c)^3",
}

COSTLY = {name: (FALSE, f"qed by {expression}") for name, expression in _EXPRESSIONS.items()} | {
    "too much text": (FALSE, "qed by a" + " " * 10**7),
    "many empty lines": (FALSE, "\n" * 49_000 + "qed"),
    "many braces": (FALSE, "qed by " + "\\text{" * 8_000),
    "many steps": (FALSE, _lines("have a + {k} > 0", 2_500)),
    "many facts": (FALSE, _lines("have (a - {k}b + c)^2 >= 0", 1_500)),
    "abbreviations that double": (
        FALSE,
        "let s0 = a + b\n" + _lines("let s{k} = s{before}^2 + s{before}", 28) + "qed by s28",
    ),
    "functions that double": (
        FALSE,
        "let f0(x) = x\n" + _lines("let f{k}(x) = f{before}(x) + f{before}(x + 1)", 40) + "qed by f40(a)",
    ),
    "a shared divisor": (FALSE, "let s0 = a + b\n" + _lines("let s{k} = s{before}*s{before}", 55) + "qed by 1/s55"),
    "a degree of shared parts": (
        "given a, b > 0\nprove a >= b",
        "let s0 = a\n" + _lines("let s{k} = s{before}*s{before}/a", 50) + "wlog s50 = 1",
    ),
    "steps that are repeated": (
        "given a, b, c > 0\nprove a + b + c >= 1",
        "wlog a >= b >= c\nhave h0: a > 0\n"
        + _lines("have h{k}: a + {k} > 0 by a + {k} + 0h{before}", 200)
        + "qed by h200[a=a+1, b=a+9]",
    ),
    "nested cases": (FALSE, _lines("case a > {k}", 3_000)),
    "cases in a row": (FALSE, _lines("case a >= b + c + d + 1/{k}\nqed", 1_400)),
    "equalities that rewrite": (
        FALSE,
        "case d = (a + b + c + 1)^3\ncase c = (a + b + 1)^5\ncase b = (a + 1)^5\nqed by d^40",
    ),
    "many substitutions": (
        "given x0 > 0\nprove x0 >= 1",
        _lines("substitute x{before} = 2x{k} where x{k} = x{before}/2", 900),
    ),
    "a cycle of empty lists": (FALSE, f"let f(x) = cyc(1{',2' * 1_000})\n" + _lines("let s{k} = f(1) + f(2)", 1_000)),
    "heavy weights": (
        FALSE,
        f"let w = 999999^1000\nlet u = amgm([{','.join('a' * 3_000)}], [{','.join('w' * 3_000)}])\nqed by "
        + "u[a=1]" * 100,
    ),
    "many new variables": (
        FALSE,
        f"substitute a = a where {','.join(f'y{k}=1' for k in range(2_500))}\n"
        f"let s = {'+'.join(f'y{k}' for k in range(2_500))}\nqed by {'+'.join(['s*a'] * 3_000)}",
    ),
    "nesting of every kind": (
        FALSE,
        _lines("let f{k}(x) = jensen(2, cyc(f{before}(x), [a]))", 48).replace("f0(x)", _nested("sqrt(1 + {})", 10, "x"))
        + "lemma a > 0\n" * 12
        + "qed by f48(a)",
    ),
    "a refusal that is long to print": (FALSE, f"let p = {'1*' * 8_000}a\nqed by rest*rest{'*p' * 8_000}"),
    "many names for many witnesses": (
        BOUND,
        f"let {','.join(f'n{k}=1' for k in range(3_500))}\n{SETTLED}" + "witness a=b=1\n" * 1_100 + "witness a=1,b=2",
    ),
    "a shared radicand": (
        FALSE,
        "let s0 = 0a\n" + _lines("let s{k} = s{before}*s{before}", 40) + "qed by sqrt(s40)",
    ),
    "a wide product": (WIDE, f"qed by (({'+'.join(NAMES[:50])} + x59^300)^2 + 1)(({'+'.join(NAMES[15:])})^2 + 1) + 1"),
    "every permutation": (WIDE, "qed by sym(x0)"),
    "a long order": (WIDE.replace("x0 >= x1", "0 >= 1"), "wlog " + " >= ".join(NAMES)),
    "many variables": (WIDE, f"qed by ({' + '.join(NAMES)})^6"),
    "a costly statement": ("prove (a + b + c + d + e)^200 >= 1 + a", "qed by a"),
    "a constant that is nearly zero": (
        FALSE,
        f"qed by sqrt(({' + '.join(ROOTS[:9])})^2 + 1/10^900) - {' - '.join(ROOTS[:9])} + rest",
    ),
    "a constant that is zero": (
        BOUND,
        f"answer 1/({' + '.join(f'sqrt({k * k + 2} + {2 * k}sqrt(2)) - {k} - sqrt(2)' for k in range(1, 20))})\nqed",
    ),
    "a witness with many roots": (BOUND, SETTLED + f"witness a = {' + '.join(ROOTS)}, b = ({' - '.join(ROOTS)})^5"),
    "a witness with nested series": (
        BOUND,
        SETTLED + f"witness a = {_nested('cbrt(2 + t + {})', 15, 't')}, b = 7 as t -> 0",
    ),
    "a witness with long exponents": (
        BOUND,
        SETTLED + f"witness a = {_nested('root({0} + t, 359)', 12, 't')}, b = (1 + t)^999 as t -> 0",
    ),
    "many witnesses": ("prove a ? b", "answer none\n" + _lines("witness a = {k}, b = 0", 2_000)),
}
