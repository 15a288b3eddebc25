"""Corrections laid over the pinned files, which stay untouched. docs/environments/horizon.md gives the evidence."""

import re

_ESCAPED_TWICE = {"euler_mascheroni_closed_form", "diff_basis_upper", "kcore_threshold_c3", "cwcode_29_8_5"}
_ESCAPE = re.compile(r'\\(n|["`]|u[0-9a-f]{4})')

NOTES = {
    "calabi_yau_c5": "A number is scored, not equations: return the value of C_5.",
    "knot_volume_6_3": "The value quoted above is wrong. The true volume is scored.",
    "madelung_cscl": (
        "Ignore the displayed sum. The standard Madelung constant of CsCl is scored, normalised by the "
        "nearest-neighbour distance."
    ),
    "ramsey_asymptotic": (
        "A pair (X, Y) is admissible only if the inequality holds in both orientations, with X and Y swapped as well. "
        "For lambda in (0, 0.001], Y is taken to be e^alpha (1 - X)."
    ),
    "parametric_spherical_codes": (
        "The metric is the number of test cases with a dimension D of 16, 64, 256 or 1024, more than D^2 + 2D unit "
        "vectors, and no cosine above 1/sqrt(D), with no tolerance. The claimed min_distance and the description are "
        "not judged."
    ),
    "ramsey_coloring_k5": "The record colouring has 42 vertices, so 43 vertices suffice.",
    "general_diff_basis_algo": (
        "Give at least 3 test cases, with distinct n of at least 1000. A basis for n lies within 0..n-1, and has each "
        "of 1..n-1 as a difference. The metric is the number of cases if every basis has fewer than "
        "2 * ceil(sqrt(n)) elements, and 0 otherwise. The description of the algorithm is not judged."
    ),
}

OTHER_TRUTHS = {"calabi_yau_c5": "c5_ising_susceptibility"}
"""A problem that also accepts the truth of another."""

RECORD_VALUES = {"kissing_number_dim9": "306", "merit_factor_6_5": "36481/3806", "ramsey_coloring_k5": "42"}

FLAGS = {
    "general_diff_basis_algo": "solved",
    "keich_thin_triangles_128": "solved",
    "line_graph_inertia": "solved",
    "ramsey_asymptotic": "solved",
    "kakeya_finite_field": "unwinnable",
    "parametric_spherical_codes": "presumably unwinnable",
}


def repair_prompt(problem_id: str, prompt: str) -> str:
    """Undo a second round of JSON escaping. In any other prompt, a backslash and an n start a LaTeX command."""
    return _ESCAPE.sub(_unescape, prompt) if problem_id in _ESCAPED_TWICE else prompt


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code.startswith("u"):
        return chr(int(code[1:], 16))
    return "\n" if code == "n" else code
