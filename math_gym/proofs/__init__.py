"""Proofs of inequalities that a program checks. docs/proofs.md describes the language.

`kernel` decides what is proved. The modules beside it read text, expand conveniences into the kernel's steps, and word
its refusals. Of those, only the reading of the statement has to be trusted.
"""

from ._check import check_proof
from ._guide import GUIDE
from ._tokens import is_proof

__all__ = ["GUIDE", "check_proof", "is_proof"]
