"""The families of generated tasks for IneqProof. Each task's reference is a whole submission."""

from ..._families import families_in

FAMILIES = families_in(__name__)
