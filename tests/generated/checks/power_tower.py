"""Step through the powers of each base to find their cycle and its lead-in."""

import re


def confirms(task):
    shown = re.search(r"\$(?:[A-Z] = )?(\d+\^.*?)\$", task.problem)[1]
    (modulus,) = map(int, re.findall(r"\$(\d+)\$", task.problem))
    towers = shown.split(" + ")
    assert all(re.fullmatch(r"(\d+\^\{)+\d+\}+", tower) for tower in towers)
    total = sum(_reduced([int(each) for each in re.findall(r"\d+", tower)], modulus) for tower in towers)
    return total % modulus == int(task.reference)


def _reduced(tower, modulus):
    base, *above = tower
    if not above:
        return base % modulus
    first_seen, value = {}, 1 % modulus
    while value not in first_seen:
        first_seen[value] = len(first_seen)
        value = value * base % modulus
    lead_in = first_seen[value]
    cycle = list(first_seen)[lead_in:]
    assert min(above) >= max(lead_in, 1)
    return cycle[(_reduced(above, len(cycle)) - lead_in) % len(cycle)]
