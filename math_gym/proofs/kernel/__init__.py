"""The trusted part of the proof checker. docs/kernel.md gives the argument for each rule.

Nothing here reads text. Whatever the language around it does, a claim is accepted only through `Prover`, and an answer
only through `answers`.
"""
