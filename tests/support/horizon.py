"""A generated HorizonMath task of each kind."""

from math_gym.envs.horizon import HorizonMath

_FAMILIES = {family.name: family for family in HorizonMath.families}
INTEGRAL, SIDON = (_FAMILIES[name].build(1, 0)[0] for name in ("log_integrals", "sidon_subset"))
GENERATED_VALIDATORS = {
    "sidon_subset": {"pool": [10**30]},
    "spread_points": {"count": 3, "width": 10, "height": 8, "holes": [[5, 4, 30]]},
}
"""Parameters that no answer can meet by chance."""
