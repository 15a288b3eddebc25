"""For the checks of polynomial inequalities: a numerical minimum, and the reading of a certificate's squares."""

import numpy as np
import sympy


def minimum(polynomial, variables, positive):
    """The least value that a damped Newton's method finds in a box, from many starts at once."""
    terms = sympy.Add.make_args(polynomial)
    coefficients = np.array([float(term.as_coeff_Mul()[0]) for term in terms])
    powers = np.array([[int(term.as_powers_dict().get(x, 0)) for x in variables] for term in terms])
    identity, low, high = np.eye(len(variables)), 0.05 if positive else -6.0, 6.0

    def values(points):
        return coefficients * (points[:, None, :] ** powers).prod(axis=2)

    points = np.random.default_rng(0).uniform(low, high, (40, len(variables))) * np.linspace(0.2, 1, 40)[:, None]
    damping = np.ones(len(points))
    for _ in range(70):
        here, slopes = values(points), powers / points[:, None, :]
        gradient = np.einsum("st,sti->si", here, slopes)
        hessian = np.einsum("st,sti,stj->sij", here, slopes, slopes) - identity * (gradient / points)[:, None, :]
        shift = damping - np.minimum(np.linalg.eigvalsh(hessian)[:, 0], 0) * 1.01
        step = np.linalg.solve(hessian + shift[:, None, None] * identity, gradient[..., None])[..., 0]
        trial = np.clip(points - step, low, high)
        better = (values(trial).sum(axis=1) < here.sum(axis=1)) & (abs(trial).min(axis=1) > 1e-9)
        points = np.where(better[:, None], trial, points)
        damping = np.clip(np.where(better, damping / 4, damping * 8), 1e-7, 1e9)
    return values(points).sum(axis=1).min()


def at(polynomial, variables, point):
    return polynomial.xreplace(dict(zip(variables, map(sympy.Rational, point), strict=True)))


def certified_squares(certificate, variables, positive):
    """The certificate's sum, once it is seen to be never negative, and zero at a point of the domain."""

    def read(terms):
        return sympy.Add(*(c * sympy.prod(map(pow, variables, exponents)) for exponents, c in terms))

    weights = [term for square in certificate["squares"] for term in square["weight"]]
    assert all(c > 0 and (positive or not any(exponents)) for exponents, c in weights)
    total = sympy.Add(*(read(square["weight"]) * read(square["base"]) ** 2 for square in certificate["squares"]))
    assert at(total, variables, certificate["zero"]) == 0
    assert not positive or min(map(sympy.Rational, certificate["zero"])) > 0
    return total.expand()
