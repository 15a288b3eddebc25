"""Switching off any one side condition of the kernel makes a trap of test_traps.py fail."""

from collections import deque

from support.proofs.guards import REDUNDANT, TRIALS, failures, guards


def test_each_guard_is_needed_by_a_trap():
    titles, unneeded = deque(TRIALS), []
    assert not list(failures(titles))
    for guard in guards():
        if guard.name not in REDUNDANT:
            with guard.switched_off():
                title, _ = next(failures(titles), (None, None))
            if title:
                titles.rotate(2 - titles.index(title))  # the traps are roughly in the order of the source
            else:
                unneeded.append(guard.name)
    assert not unneeded, "Add a trap for each to traps.txt, or a reason to REDUNDANT."
    assert len(guards()) > 100
    assert set(REDUNDANT) <= {guard.name for guard in guards()}
