"""The fork server and everything that runs in its children.

It is loaded on its own, by `boot.py`, so that no part of `math_gym` is in a sandbox's memory. Its modules import only
the standard library and each other, and do so at the top: their files can't be seen from inside a sandbox.

    server -> supervisor (trusted; one for each sandbox) -> worker (confined; a job, or a workspace's agent)
"""
