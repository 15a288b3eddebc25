"""The families of generated tasks in the AIME's style."""

from ..._families import families_in

FAMILIES = families_in(__name__)
