"""A generated HorizonMath task of each kind."""

from math_gym.envs.horizon import HorizonMath

FAMILIES = {(family.name, family.version): family for family in HorizonMath.families}
INTEGRAL, SIDON = (FAMILIES[name, 1].build(1, 0)[0] for name in ("log_integrals", "sidon_subset"))
GENERATED_VALIDATORS = {
    "sidon_subset": {"pool": [10**30]},
    "spread_points": {"count": 3, "width": 10, "height": 8, "holes": [[5, 4, 30]]},
    "sidon_subset_v2": {"top": 9, "divisor": 2, "barred": [0, 1], "order": 2, "modulus": None, "products": False},
    "spread_points_v2": {"count": 3, "side": 1, "given": ["0"]},
}
"""Parameters that no answer can meet by chance."""
