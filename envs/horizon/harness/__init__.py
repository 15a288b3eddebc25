"""What runs a submission, inside the sandbox.

This package is shipped as source, so it imports nothing from `math_gym`. It is never given an expected value.
"""
