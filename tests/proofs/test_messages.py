"""A refusal says which line failed, and why."""

import pytest

from math_gym import check_proof

POSITIVE = "given a, b > 0\nprove a^2 + b^2 >= 2*a*b"
BOUND = "given a, b > 0\nfind largest C\nprove a^2 + b^2 >= C*a*b"
RELATION = "prove a^2 + b^2 ? 2*a*b"
WORKED = "answer 2\nqed by (a - b)^2\n"


@pytest.mark.parametrize(
    ("statement", "proof", "said"),
    [
        (POSITIVE, "# a comment\n\nqed by (a + b)^2", "Line 3: the step is not an identity. What is left over is `-4*"),
        (POSITIVE, "have (a + b)^2 >= a^2 by b^2", "so `+ rest` would take it up"),
        (POSITIVE, "have a^3 >= a^2 b by a^2 (a - b)", "The sign of `a - b` is not visible. The claim is false at"),
        (POSITIVE, "have a + b\n > a\n >= 2a by a", "Line 3:"),
        (POSITIVE, "have a + b > a < 2a", "must all point the same way"),
        (POSITIVE, "qed by (a - b)^3/(a - b)", "a divisor must be visibly nonzero. `a - b` may be zero"),
        (POSITIVE, "qed by amgm(a - 1, b)", "each argument of amgm must be visibly nonnegative"),
        (POSITIVE, "qed by (a - 1)^2*rest", "doesn't divide what is left over"),
        (POSITIVE, "have (a + b)^9 > 0 by (a + 2b)^9", "the sides differ by"),
        (POSITIVE, "have a + b >= a by cubing: b", "once each side is raised to the power 3"),
        (POSITIVE, "wlog a >= b >= a", "a variable is named twice"),
        (POSITIVE, "have amgm([a, a], [-1, 2]) >= 0", "the weights of AM-GM must be positive"),
        (POSITIVE, "have rearrange([a, 3a], [1, 7], [7, 1]) < 0", "must be visibly positive"),
        (POSITIVE, "have h: a > 0", "The proof ends before the goal is proved"),
        (POSITIVE, "case a > b\nhave a > 0", "Line 1: the case has no `qed`"),
        (POSITIVE, "case a > b\nhave h: a > b\nqed by cyc(h)", "being repeated, to apply `h` to other variables"),
        ("given a, b > 0\nprove a >= b", "wlog a >= b", "the goal changes under a -> b -> a"),
        ("given a, b > 0\nprove a^2 >= b", "wlog a + b = 1", "the goal is not homogeneous"),
        ("given h: a + b = 1\nprove a^2 + b^2 >= 3/5", "qed", "The claim is false at a = 1/2, b = 1/2."),
        (BOUND, WORKED, "needs a `witness` line"),
        (BOUND, WORKED + "witness a = 1, b = 2", "Line 3: the inequality is not tight at the witness"),
        (BOUND, WORKED + "witness a = 0, b = 0", "breaks the hypothesis `a > 0`. The proof of the inequality itself"),
        (RELATION, "answer >=\nqed by (a - b)^2\nwitness a = b = 1", "at which the left side is larger"),
    ],
)
def test_a_step_that_does_not_follow_is_incorrect(statement, proof, said):
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.status == "incorrect" and said in verdict.reason, verdict.reason


@pytest.mark.parametrize(
    ("statement", "proof", "said"),
    [
        (POSITIVE, "By AM-GM it holds.\nqed", "Line 1: a step can't start with `By`"),
        (POSITIVE, "qed by (a - c)^2", "`c` is not a variable, a fact or a function"),
        (POSITIVE, "qed by (a - b^2", "`)` was expected, but the step ends"),
        (POSITIVE, "qed by 1/2a", "not clear where a divisor ends"),
        (POSITIVE, "qed by 1e-3", "is ambiguous"),
        (POSITIVE, "qed by a^b", "an exponent must be a rational number"),
        (POSITIVE, "qed by \x1b[2J", "`'\\x1b'` is not part of the language"),
        (POSITIVE, "qed by titu([a], [a, b])", "lists of one length"),
        (POSITIVE, "given a = b\nqed", "a proof can't have a `given` line"),
        (POSITIVE, "let a = b\nqed", "the name `a` is in use"),
        (POSITIVE, "qed by (a - b)^2\nqed", "Line 2: the goal is already proved"),
        (POSITIVE, WORKED, "leaves nothing open"),
        (BOUND, "qed by (a - b)^2", "exactly one `answer` line"),
        (BOUND, "answer 3\n" + WORKED, "exactly one `answer` line"),
        (BOUND, "answer a\nqed", "Line 1: `a` is not a variable"),
        (BOUND, WORKED + "witness a = 1", "no value for `b`"),
        (
            "prove a ? 0",
            "answer none\nwitness a = 0\nwitness a = 1\nwitness a = -1",
            "Line 4: no answer needs more than",
        ),
        (RELATION, "answer !=\nqed", "was expected, but there is `!=`"),
    ],
)
def test_text_outside_the_language_is_invalid(statement, proof, said):
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.status == "invalid" and said in verdict.reason, verdict.reason


def test_no_point_is_found_for_the_writer_where_points_are_the_answer():
    proof = "have a >= b"
    assert "false at" in check_proof(statement="prove a >= b", proof=proof).reason
    assert "false at" not in check_proof(statement="prove a ? b", proof="answer >=\n" + proof).reason


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("", "one `prove` line"),
        ("prove a >= 0\nprove b >= 0", "one `prove` line"),
        ("given a > 0\nprove a +>= 1", "Line 2: an expression was expected"),
        ("prove sin(x) <= 1", "`sin` is not a function"),
        ("prove amgm(a, b) >= 0", "only in a step of a proof"),
        ("given a >= 0 and b >= 1\nprove a + b <= 0", "not clear that `and` is one variable"),
        ("given x >= 1 whenever y >= 1\nprove x <= y", "not clear that `whenever` is one variable"),
        ("given a >= 0\nb >= 1\nprove a + b <= 0", "Line 2: a line must start with a keyword"),
        ("given a < 0\nprove ab^2 >= 0", "not clear that `ab` is one variable"),
        ("given a < 0\nprove abcd^2 >= 0", "not clear that `abcd` is one variable"),
        ("prove √x² = x", "not clear where a root ends"),
        ("prove √xy >= x + y", "not clear where a root ends"),
        (r"prove 2\frac{1}{2} = 1", "may be a sum or a product"),
        ("prove [x] = x", "list stands where one expression is needed"),
        (r"prove \{x\} = x", "list stands where one expression is needed"),
        ("prove f(x + y) = f(x) + f(y)", "`f` is not a function"),
        ("prove 1/0 >= 1", "nowhere defined"),
        ("find largest C\nprove a^2 >= C^2", "must enter linearly"),
        ("find largest C\nprove a^2 >= 0", "`C` is not in the goal"),
        ("find largest C\nprove a != C", "must be an inequality"),
        ("given C > 0\nfind largest C\nprove a^2 >= C", "`C` is not a variable"),
    ],
)
def test_a_bad_statement_raises(statement, said):
    with pytest.raises(ValueError, match="The statement can't") as caught:
        check_proof(statement=statement, proof="answer 1\nqed" if "find" in statement else "qed")
    assert said in str(caught.value)


@pytest.mark.parametrize(
    "statement",
    [
        "given rate > 0\nprove rate + x_1^2 + y2^2 > 0",
        "prove alpha^2 + a^2 + slope^2 >= 0",
        "given a, b > 0\ngiven ab > 0\nprove ab - a*b = 0",
        r"prove \max\{x, x\} - [x + 0] = 0",
    ],
)
def test_a_statement_with_one_reading_is_read(statement):
    assert check_proof(statement=statement, proof="qed").reward == 1


def test_what_is_not_text_raises():
    with pytest.raises(TypeError, match="proof must be a string, not NoneType"):
        check_proof(statement=POSITIVE, proof=None)


@pytest.mark.parametrize("saved", ["\ufeff{}\r\n", "```proof\n{}\n```", "\t{}.  \n\n", "{}\u00a0"])
def test_text_as_people_save_it_reads_like_clean_text(saved):
    statement = saved.format(POSITIVE.replace("\n", "\r\n"))
    assert check_proof(statement=statement, proof=saved.format("qed by (a - b)^2")).reward == 1
