"""The families of generated tasks in this style."""

from ..._families import families_in

FAMILIES = families_in(__name__)
