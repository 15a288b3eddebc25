"""Fuzz `grade`: it must not raise, change its verdict or take long. Needs `pip install atheris`.

An input is a reference, an answer and a question, with NUL between them.
"""

import signal
import time

import atheris
from harness import fuzz, rows

with atheris.instrument_imports(include=["math_gym"]):
    from math_gym.grading import grade

CPU_SECONDS = 0.25
TOKENS = r"""
    \frac{ \dfrac \sqrt{ \sqrt[3]{ \boxed{ \text{ \mathrm{ \mathbf{ \mathbb{R} \mathbb{Z} \operatorname{ \left( \right)
    \left| \right| \{ \} { } ( ) [ ] ^{ _{ ^ ** ! !! ' | $ $$ \( \) \[ \] & \\ \, , ; : = < > <= >= != \le \ge \ne
    \approx \equiv \pmod{ \bmod \in \notin \subset \cup \cap \setminus \mid \emptyset \infty -\infty \pm \mp \cdot
    \times \div \circ ^\circ \% \pi \theta \alpha \hbar \sin \cos \tan \cot \arcsin \arctan \sinh \ln \log \log_ \exp
    \max \min \gcd \det \Gamma( \zeta( \binom{ \choose \lfloor \rfloor \lceil \rceil \langle \rangle \overline{ \vec{
    \hat{ \dot{ \sum_{k=1}^{n} \prod_{k=1}^{ \int \int_0^1 \int_0^\infty \,dx \lim_{x\to \frac{d}{dx} \partial \ldots
    ... \begin{pmatrix} \end{pmatrix} \begin{vmatrix} \end{vmatrix} \begin{cases} \end{cases} \begin{array}{cc}
    \end{array} \oplus \otimes \to ^T ^{-1} \text{km} \text{m/s} °C sqrt( abs( exp( factorial( Matrix([[ ]]) oo 1e9 e-99
    0.5 1,000 999999 /0 0^0 √ π ² ⁻¹ ₁ ½ − × ≤ ≥ ∞ ∪ ∈ (A) (B) f(x)= C= x= +C otherwise
"""
SPACED_TOKENS = ["\0", " or ", " and ", " if ", " for ", "The answer is ", "\n\n"]


class Overdue(Exception):
    pass


def interrupt(*_):
    raise Overdue(f"still running after {8 * CPU_SECONDS} s of CPU")


def timed_grade(reference, answer, question):
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 8 * CPU_SECONDS)
    try:
        return grade(reference=reference, answer=answer, question=question), time.process_time() - began
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def check(text):
    reference, answer, question = [*text.split("\0", 2), "x + 1", ""][:3]
    first, first_seconds = timed_grade(reference, answer, question)
    second, second_seconds = timed_grade(reference, answer, question)
    assert first == second, f"{first}, then {second}"
    # The faster call has no one-time import in it. Both are slowed by the instrumentation.
    seconds = min(first_seconds, second_seconds)
    assert seconds <= CPU_SECONDS, f"{seconds:.2f} s of CPU"


def main():
    grade(reference=r"1\,\text{km}", answer=r"1000\,\text{m}")  # loads the units
    signal.signal(signal.SIGPROF, interrupt)
    pairs = [row for row in rows("*.jsonl") if "gold" in row and isinstance(row.get("answer"), str)]
    seeds = ["\0".join([row["gold"], row["answer"], row.get("question") or ""]) for row in pairs]
    fuzz(check, seeds=seeds, tokens=TOKENS.split() + SPACED_TOKENS, description=__doc__)


if __name__ == "__main__":
    main()
