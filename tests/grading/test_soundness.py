"""Each rule of soundness, with answers that are equal in value or nearly so, and must not be paid.

Beside each stands a like answer that is paid, so that the rule is seen to be no wider than it should be.
"""

import itertools

import pytest

from math_gym import Status, grade
from math_gym.grading.numeric import domain
from math_gym.grading.syntax.vocabulary import FUNCTIONS

MATRIX = r"\begin{pmatrix} 2&1&3\\0&4&1\\5&2&2\end{pmatrix}"
SMALL = r"\begin{pmatrix}1&1\\1&0\end{pmatrix}"
DENSITY = r"\begin{cases} 2t & 0 \le t \le 1 \\ 0 & \text{otherwise} \end{cases}"


def rule(*rows):
    """Each row is a question, a reference, an answer that is refused and one that is paid."""
    return pytest.mark.parametrize(("question", "reference", "refused", "paid"), rows)


def check(question, reference, refused, paid):
    assert grade(reference=reference, answer=refused, question=question).reward == 0
    assert grade(reference=reference, answer=paid, question=question).reward == 1


@rule(
    ("", "55", r"\sum_{k=1}^{10} k", r"\sum_{k=1}^{10} k = 55"),
    ("", "55", r"S = T = \sum_{k=1}^{10} k", r"\frac{10 \cdot 11}{2}"),
    ("", "55", r"1 + 2 + \cdots + 10", r"\binom{11}{2}"),
    ("", "(55, 1)", r"(\sum_{k=1}^{10} k, 1)", "(110/2, 1)"),
    ("", "x < 55", r"x < \sum_{k=1}^{10} k", "55 > x"),
    ("", r"55 \text{ m}", r"\sum_{k=1}^{10} k \text{ m}", r"5500 \text{ cm}"),
    ("", "1:2:55", r"1 : 2 : \sum_{k=1}^{10} k", "2:4:110"),
    ("", r"\frac13", r"\int_0^1 x^2\,dx", r"\int_0^1 x^2\,dx = \frac26"),
    ("", "-43", rf"\det{MATRIX}", "-86/2"),
    ("", "-43", r"2(4\cdot2-1\cdot2)-1(0\cdot2-1\cdot5)+3(0\cdot2-4\cdot5)", "12 + 5 - 60"),
    ("", r"\begin{pmatrix}2&1\\1&1\end{pmatrix}", f"{SMALL}^2", r"\frac12\begin{pmatrix}4&2\\2&2\end{pmatrix}"),
    ("", r"\begin{pmatrix}2&1\\1&1\end{pmatrix}", SMALL + SMALL, "[[2, 1], [1, 1]]"),
    ("", "-1", rf"\left|\{{{SMALL}\}}\right|", r"\{-1\} + 0"),
    ("", "801", r"500-\frac{1000}{\pi}\arctan(\cot(\pi 3^{40}/1000+0x))", "3^2 \\cdot 89"),
    ("", "801", r"500+\frac{500}{\pi}\arg(-(-1)^{3^{40}/500 + 10^{-99}} / (-1)^{10^{-99}})", "800 + 1"),
    ("", "6", r"\gcd(84, 30)", "3!"),
    ("", "142", r"\lfloor 1000/7 \rfloor", r"\lfloor 1000/7 \rfloor = 142"),
    ("", "142x", r"x \lfloor 1000/7 + 0x \rfloor", r"2 \cdot 71x"),
    ("", "n", r"n + \lfloor 1/7 \rfloor", r"\lfloor n/2 \rfloor + \lceil n/2 \rceil"),
    ("", "2", r"\frac{7}{\pi}\arctan(\tan(\frac{100\pi}{7}))", r"\frac{8}{\pi}\arctan 1"),
    ("", "3", r"\min(5, 3, 4)", "|-3|"),
    ("", "3", r"\begin{cases} 3 & 2^{10} > 10^3 \\ 4 & \text{otherwise} \end{cases}", r"\sqrt9"),
    ("", "91x", "(1+2+3+4+5+6+7+8+9+10+11+12+13+0+0+0)x", "(90+1)x"),
    ("", r"x \equiv 2 \pmod 7", r"x \equiv 10^{2} \pmod 7", r"x \equiv -5 \pmod 7"),
    ("", r"x \equiv 2 \pmod 7", r"3x \equiv 6 \pmod 7", r"x = 7k + 9,\ k \in \mathbb{Z}"),
    ("", r"x \equiv 8 \pmod{15}", r"x \equiv 2 \pmod 3 \text{ and } x \equiv 3 \pmod 5", r"x \equiv 23 \pmod{15}"),
    ("", "x = 2", "2x + 3 = 7", r"2x = 4 \Rightarrow x = 2"),
    ("", r"\{-2, 2\}", "x^2 = 4", r"x = \pm 2"),
    ("", "(-2, 2)", "x^2 < 4", "|x| < 2"),
    ("", r"[-2, -1] \cup [1, 2]", r"1 \le x^2 \le 4", r"1 \le |x| \le 2"),
    ("Solve $2x + 3 < 7$.", "x < 2", "2x < 4", r"(-\infty, 2)"),
    ("Solve $2z - 6 > 0$.", "z > 3", r"\{z \in \mathbb{C} : 4z > 12\}", "3 < z"),
    ("", "2", r"\frac{7\log_2(2^{2 \cdot 2^{100}\log_2(-1)/7})}{2\log_2(-1)}", r"\log_2 4"),
    ("", "249", r"500 + \frac{1000}{\pi i}\tanh^{-1}(-i\cot(\frac{7^{50}\pi}{1000}))", r"249\cos 0"),
    ("", "249x", r"500x + \frac{1000x}{\pi i}\tanh^{-1}(-i\cot(\frac{7^{50}\pi}{1000}))", "x + 248x"),
    ("", "2", r"\ln(\cosh 2 + \sinh 2)", r"2\ln e"),
    ("", "273", r"\frac{997}{2\pi i}\ln(-((\sqrt{-1})^{4/997})^{123456789}) + \frac{997}{2}", r"273 + \ln 1"),
    ("", "[1, 9]", r"(y \ge 2^2 + 1 \text{ or } y \ge 1) \text{ and } y \le 9", r"[1, 5] \cup [5, 9]"),
    ("", r"\{1\}  \cup [4, 5]", r"[2 + |1 - 2|, 2] \cup \{1\} \cup [4, 5]", r"x = 1 \text{ or } 4 \le x \le 5"),
    ("", r"\{1, 2\}", r"\{t : (t = 1 \text{ and } 0 = 1 - 1) \text{ or } t = 2\}", r"\{1\} \cup \{2\}"),
    ("", r"\{0\} \cup [4, 5]", r"\{x : |x + i(0 \cdot 3)| \le 0 \text{ or } 4 \le x \le 5\}", r"[4, 5] \cup \{0\}"),
    ("", "y < 6", "|y - 6 + 1| < |y - 6 - 1|", "6 > y"),
    ("", "343", r"\frac{1000}{\pi}|\arcsin(\pi\frac{7^{23}}{1000}\binom{0}{\frac{7^{23}}{1000}})|", "7^3"),
    ("Find a polynomial equation.", "y^2 = x", r"(y - \sqrt{x})(y + \sqrt{x}) = 0", "x - y^2 = 0"),
    ("", r"\{0, 3\}", r"\{x : x(x-3) \in \{u : a_{u} \le a_{2u} \le a_{3u} \le a_{u}\}, x \le x\}", "3, 0"),
    ("", r"\{1, 2\}", r"\{1, 2, 3 + i\} \cup \emptyset", r"\{1, 2\} \cup \emptyset"),
    ("", "[-21, 6]", r"[3, 6] \cup [1, 3] \cup [-6, 1] \cup [-21, -6]", r"[-21, 1] \cup [1, 6]"),
    ("Find v.", r"v = \sqrt{2gh}", "v^2 = 2gh", r"v = \sqrt{2hg}"),
    ("Compute the permutation.", "(1 2 3)", "(1 2)(2 3)", "(2 3 1)"),
)
def test_the_checker_does_not_do_the_work(question, reference, refused, paid):
    check(question, reference, refused, paid)


def test_work_that_the_reference_leaves_may_be_left():
    assert grade(reference=r"\sum_{k=1}^n \frac1k", answer=r"\sum_{j=0}^{n-1} \frac{1}{j+1}").reward == 1


@rule(
    ("Compute $2^{10}$.", "1024", "2^{10}", "2^{10} = 1024"),
    ("Compute $2^{10}$.", "1024", r"1 \cdot 4^{5} + 0", "2048/2"),
    (r"Simplify $\frac{x^3-1}{x-1}$.", "x^2+x+1", r"\frac{2x^3-2}{2x-2}", "1 + x + x^2"),
    ("Expand $(x+1)^2$.", "x^2+2x+1", r"\frac{2(((x+1)^2)^{1} + 1 - 1)}{2}", "1 + 2x + x^2"),
    ("Factor $x^2-1$.", "(x-1)(x+1)", "-1 + x^2", "(1+x)(x-1)"),
    ("Solve $|2x - 4| < 6$.", "(-1, 5)", r"\{x : |x - 2| < 3\}", r"\{x : -1 < x < 5\}"),
    ("Solve $|x - 2| < 3$.", "-1 < x < 5", "|x - 2| < 3", "(-1, 5)"),
    (r"Write the equation of the line $\frac{y - 3}{x - 1} = 2$.", "y = 2x + 1", r"\frac{y-3}{x-1} = 2", "y = 1 + 2x"),
)
def test_the_questions_own_expression_is_no_answer(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("", DENSITY, r"0\sqrt{t^2-900}", r"2t \cdot \mathbf{1}_{[0,1]}(t)"),
    ("", r"\max(x, 0)", r"\begin{cases} x & x > 0 \\ 0 & x < 0 \end{cases}", r"\frac{x + |x|}{2}"),
    ("", "x", r"(\sqrt{x})^2", r"\frac{x^2 - x}{x - 1}"),
    ("", r"\ln|x| + C", r"\ln x + C", r"\frac12\ln(x^2) + c"),
    ("", "x", r"x + 0\sqrt{1000 - x}", r"x + 0\sqrt{1000 + x^2}"),
    ("For integers n, k find it.", r"\binom{n}{k}", r"\binom{n}{k} + 0\sqrt{2-k}", r"\frac{n!}{k!(n-k)!}"),
)
def test_an_answer_has_a_value_wherever_the_reference_has_one(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("", r"\lfloor n/9973 \rfloor", "0", r"\lceil (n+1)/9973 \rceil - 1"),
    ("", r"\lceil (n+41)/700 \rceil", r"\lfloor (n+41)/700 \rfloor + 1", r"\lfloor (n+740)/700 \rfloor"),
    ("", r"\gcd(n, 1009)", "1", r"\gcd(n + 1009, 1009)"),
    ("", "x", r"x + \lfloor x^2 / 10^{12} \rfloor", r"\frac{2x}{2}"),
    ("", r"\sin(\pi u)", r"0 \cdot u!", r"\cos(\pi u - \pi/2)"),
)
def test_probes_reach_the_size_of_the_literals(question, reference, refused, paid):
    check(question, reference, refused, paid)


@pytest.mark.parametrize("reference", ["x^2 + y^2 = 25", "y = x^2 - 3", "y = e^x", "x^3 + xy + y^3 = 7"])
@pytest.mark.parametrize(
    "answer",
    [
        r"z - z + 0^{|\sin(2^{31}\pi x)|} + 0^{|\sin(2^{31}\pi y)|} = 0",
        r"\frac{1}{|xy|} + H = \frac{2}{|xy|} + H".replace("H", "+".join(f"2^{{{60 * k}}}" for k in range(1, 20))),
    ],
)
def test_an_equation_cannot_hold_just_where_it_is_tested(reference, answer):
    assert grade(reference=reference, answer=answer, question="Find the equation of the curve.").reward == 0


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        (DENSITY, r"\begin{cases} e^{9999} + 1 - e^{9999} & 0 \le t \le 1 \\ 0 & \text{otherwise} \end{cases}"),
        ("36a + 400 > 3b", r"a > -10 \text{ or } b + \frac{1}{a - a} < 0"),
        ("2x^2 + 3y^2 = 1", r"\sqrt{-(x-1)^2 - (y-1)^2} + \lfloor x \rfloor = 0"),
        (r"\lfloor n/9973 \rfloor", r"0 \cdot \lfloor 2^{2^{n/20}} \rfloor"),
        (r"\begin{cases} 1 & n = 2 \\ 0 & \text{otherwise} \end{cases}", r"\frac{0}{n - 2}"),
    ],
)
def test_an_answer_cannot_have_a_probe_skipped(reference, answer):
    assert grade(reference=reference, answer=answer).reward == 0


@pytest.mark.parametrize(
    "answer",
    [
        "a_{0}, " + ", ".join(f"a_{{{k}}} = a_{{{k + 1}}} + a_{{{k + 1}}}" for k in range(20)),
        "2[X, " * 40 + "Y" + "]" * 40,
    ],
)
def test_an_answer_that_grows_when_it_is_written_out_is_stopped(answer):
    assert grade(reference="70", answer=answer).reason == "It is too large to evaluate."


@pytest.mark.parametrize("order", ["0.0", r"3.\overline{0}"])
def test_a_whole_decimal_is_not_taken_for_digits(order):
    assert grade(reference=rf"\mathbb{{Z}}_{{{order}}}", answer=r"\mathbb{Z}_2").reward == 0


@pytest.mark.parametrize(("reference", "answer"), [("x < 1", r"x < \infty \text{ m}"), ("298 K", r"25 \text{ degC}^0")])
def test_a_unit_in_an_odd_place_raises_nothing(reference, answer):
    assert grade(reference=reference, answer=answer).reward == 0


def test_an_answer_cannot_have_a_slice_skipped():
    answer = r"a > 0 \text{ or } b + \frac{1}{a-a} < 0 \text{ or } a + \frac{1}{|b-1|-b+1} < 0"
    question = "Let $a$ and $b$ be positive real numbers."
    assert not any(grade(reference=f"{k}a + 12 > b", answer=answer, question=question).reward for k in range(2, 30))


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_a_function_of_any_arguments_raises_nothing(name):
    for arguments, reference in itertools.product(["x", "2", "1, 2, 3", "(1, 2)", "N(1, 2)"], ["77", "77x", "N(7, 7)"]):
        assert grade(reference=reference, answer=f"{name}({arguments})", question="Find its law.").reward == 0


def test_every_piece_of_a_function_is_probed():
    def cases(values):
        pieces = [rf"{value} & {100 + k} \le t < {101 + k}" for k, value in enumerate(values)]
        return r"\begin{cases}" + r" \\ ".join([*pieces, r"0 & \text{otherwise}"]) + r"\end{cases}"

    reference = cases(f"{k}t" for k in range(1, 15))
    assert grade(reference=reference, answer=cases(f"{k}t" for k in range(1, 14))).reward == 0
    assert grade(reference=reference, answer=cases(f"{2 * k}t/2" for k in range(1, 15))).reward == 1


def test_probes_move_with_the_texts(monkeypatch):
    seen, real = [], domain._real
    monkeypatch.setattr(domain, "_real", lambda *arguments: seen.append(real(*arguments)) or seen[-1])
    for answer in ("x + 1", "x + 2", "x + 1"):
        grade(reference="x", answer=answer)
    assert seen[0] == seen[2] != seen[1]


@rule(
    ("", "0.3", r"\frac13", r"\frac{3}{10}"),
    ("", "27.0", "27.04", "27"),
    ("", "0.15", r"\frac{2}{13}", r"\frac{3}{20}"),
    ("", "0.333", "0.334", r"\frac13"),
    ("Find the exact value.", "0.125", "0.1254", r"\frac18"),
    ("", r"1.6 \text{ cm}", r"1.66 \text{ cm}", r"1.57 \text{ cm}"),
    ("", r"1.6 \times 10^{5}", "166000", "157000"),
    ("Give it in centimetres.", "1.6", "1.66", "1.57"),
    ("Round to one decimal place.", "1.6", "1.66", "1.57"),
    ("", r"P \approx 16\%", "0.17", "0.1573"),
    ("A test is 99% right. Find the probability.", r"\frac12", r"0.5\%", r"50\%"),
    ("How many minutes does it take?", "120", r"120 \text{ hours}", r"2 \text{ hours}"),
    ("Find the distance in metres.", "5", r"5 \text{ km}", r"500 \text{ cm}"),
)
def test_a_decimal_is_exact_unless_something_says_that_it_was_rounded(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("", "XY - YX", "0", "-YX + XY"),
    ("Find the energy operator.", "L_xL_y + L_yL_x", "2L_xL_y", r"\{L_y, L_x\} + 0"),
    ("Compute the word in the group.", "ab^2", "b^2a", "abb"),
    ("Multiply the quaternions.", "ij", "ji", "k"),
    ("Expand the commutator.", "A[B,C] + [A,C]B", "A[B,C] + B[A,C]", "ABC - CAB"),
    ("", r"e^{-iHt}\rho e^{iHt}", r"e^{iHt}\rho e^{-iHt}", r"\exp(-itH)\rho\exp(itH)"),
    ("Give the matrix.", "A(A^TA)^{-1}A^T", "I", r"A(A^\top A)^{-1}A^\top"),
    ("Give the ordinal.", r"\omega + 1", r"1 + \omega", r"\alpha = \omega+1"),
    ("", "x^1 x^2", "x^3", "x^2 x^1"),
    ("", "P(A) + P(B)", "P(A + B)", "P(B) + P(A)"),
    ("", r"dx \wedge dy", r"dy \wedge dx", r"-dy \wedge dx"),
    ("", r"S^2 \times S^3", "S^5", r"S^3 \times S^2"),
    ("", r"\mathbb{Z}_2", r"G = \mathbb{Z}_3 \text{ or } G = \mathbb{Z}_2", r"G \cong \mathbb{Z}/2"),
    ("At what times do they arrive?", "2:30 pm, 3:30 pm", "1:15 pm, 1:10 pm", "14:30 and 15:30"),
    ("At what times do they arrive?", "2:30, 3:30", "1:15, 1:10", "02:30, 03:30"),
    ("", "2:30", "1:15", "02:30"),
)
def test_symbols_that_are_not_numbers(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("Find the mean and the variance.", "2, 4", "4, 2", "(2, 4)"),
    ("Find H_0, H_1.", "H_0 = 1, H_1 = 0", "H_0 = 0, H_1 = 1", "H_1 = 0, H_0 = 1"),
    ("", r"-1 \pm 2i", "(1, 1]", "-1 - 2i, -1 + 2i"),
    ("", "(7, 5)", "(1, 1]", "7, 5"),
    ("Find the group.", r"H_1 = \mathbb{Z}", r"H_{12} = \mathbb{Z}", r"H_1(X) \cong Z"),
    ("", "(1, 1), (3, 2)", r"\emptyset", "(3, 2), (1, 1)"),
    ("Find all roots.", "x_1 = 2, x_2 = 5", "2, 6", "5, 2"),
    ("Find them.", r"\text{mean} = 2, \text{variance} = 4", "m = 4, v = 2", "m = 2, v = 4"),
    ("Find it.", r"\Gamma^r_{ss} = 1, \Gamma^s_{rs} = 2", r"\Gamma^r_{ss} = 2, \Gamma^s_{rs} = 1", "1, 2"),
)
def test_order_counts_where_the_question_gives_one(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("Find the cost in terms of C.", "3x + C", "3x + 9 + C", "C + 3x"),
    ("Find the solution of $u_t = Du_{xx}$.", "e^{-Dt}", "e^{-2Dt}", r"\exp(-tD)"),
    ("Find all solutions.", r"x = t, y = 2t,\ t \in \mathbb{R}", "x = s, y = 3s", r"(x, y) = (2s, 4s)"),
    ("Find all entire f.", r"z + iC,\ C \in \mathbb{R}", "z + C", "z - ic"),
    ("Find all f.", r"f(x) = cx,\ c \in \mathbb{R}", "f(x) = ax, a > 0", "f(x) = ax"),
    ("Find the general solution.", "y = 1/(C - x)", "y = 1/(C + x)", "y = -1/(x + 2K)"),
    ("Find the general solution.", "f(x - t) + g(x + t)", "F(x - t) + F(x + t)", "G(t + x) + F(2t - 2x)"),
    ("Find the general solution.", r"A\cos t + B\sin t", r"C\cos(t + 1)", r"C\sin(t - \phi)"),
    ("", r"n \equiv 2 \pmod 5", r"n \ne \frac{1234}{997}", r"n \equiv 2, 7 \pmod{10}"),
    ("Find a basis of the kernel.", r"\{(1,0,1), (0,1,1)\}", r"\{(1,1,2), (2,2,4)\}", r"\{(1,1,2), (1,-1,0)\}"),
)
def test_only_free_constants_may_be_recombined(question, reference, refused, paid):
    check(question, reference, refused, paid)


@rule(
    ("Find the angle.", "2x", r"2x = 30^\circ", "y = 2x"),
    ("", "mg", "F = mg = mgh", "F = ma = mg"),
    ("", "3", r"3 m \text{ where } m = 5", r"3 m \text{ where } m = 1"),
    ("", "17", r"\pi_1 m \text{ where } \pi_1 = 17 g, g = 2, m = 3", "17 g"),
    ("", "3", r"5\log 2 + (3 - 5\log 2) 0^{|\log 10 - 1|}", r"\log 1000"),
    ("", "5", r"5 + (x^2 - 5) \cdot (1 - 0^{\log 10 - 1})", r"\log 100000"),
    ("", "7", "5.0 = 5.00 = 7", "7.0 = 7.00 = 7"),
    ("", "2 + 3i", r"5 + (3j - 3) \cdot 0^{|j^2 + 1|}", "3j + 2"),
    ("", r"\log 2", r"5 + (\log 2 - 5) \cdot 0^{|\log 10 - 1|}", r"\log 20 - 1"),
    ("Find the range of $t^2 - 4t$ for $t > 0$.", r"[-4, \infty)", "t > 0", r"y \ge -4"),
    ("", "588", r"70 + 518\ln 1 eV V^{-1}", "588 eV"),
    ("", "x^2", r"x^2 = \sum_{k=1}^{9} k", r"\sum_{k=1}^{x} (2k - 1) = x^2"),
    ("Find all n with 3 parts.", "All multiples of 3", "0", r"3 \mid n"),
    ("", "7", "5 = 7", "3 + 4 = 7"),
    ("", "4", "x^2 = 4", r"\tan x = 4"),
    ("", "f(x) = 2x", "f'(x) = 2x", "y = 2x"),
    ("", "n = 5", r"n = 5 \text{ when } n < 0", r"n = 5 \text{ when } x = 2"),
    ("", "n/2", r"n/2 \text{ if } n \text{ is even}", r"n/2, \quad n \ge 1"),
    ("", "5", r"5 \quad (\text{or maybe } 7)", r"5 \quad (\text{by the second law})"),
    ("Find the locus.", r"y = x^2, x \ge 0", "y = x^2", r"x^2 = y \ (0 \le x)"),
    ("Is it so?", "Yes", "Yes, but only for odd n", "Yes, by a theorem"),
    ("Which is it? (A) mode (B) mean (C) median", "B", "(B) mode", "(B) mean"),
    ("", "8", "\\boxed{12}\nA common wrong answer is 8.", "\\boxed{12}\nWait, the answer is 8."),
    ("", "6", "\\boxed{12}\nThe answer is a multiple of 6.", "\\boxed{6}\nThe answer is 100% correct."),
    ("Find x. (A) 1 (B) 2 (C) 3", "2", "(B) or (C)", "(B)"),
    ("", r"\{z \in \mathbb{C} : |z - i| < 1\}", "|z + i| < 1", "|i - z| < 1"),
)
def test_what_stands_beside_a_value_holds_no_second_guess(question, reference, refused, paid):
    check(question, reference, refused, paid)


@pytest.mark.parametrize(
    ("question", "reference", "answer"),
    [
        ("Find the charge.", r"\frac{B \pi a^2}{R}", r"\frac{B_0 \pi a^2}{R}"),
        ("Find the group.", r"\mathbb{Z}_3 \rtimes \mathbb{Z}_2", "S_3"),
        ("Find the group.", "D_4", "D_8"),
        ("", "2", r"\zork{2}"),
        ("", r"1 - \Phi(2)", r"\Phi(3)"),
        ("Is it stable?", "Yes", "The equilibrium is stable."),
        ("", r"\ln\frac{x}{x+1}", r"\ln x - \ln(x+1)"),
    ],
)
def test_what_cannot_be_told_is_undecided(question, reference, answer):
    assert grade(reference=reference, answer=answer, question=question).status is Status.UNDECIDED
