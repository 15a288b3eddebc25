"""Goulden and Jackson's clusters for a row, and the trace of the matrix of sliding windows for a circle."""

import re
from itertools import product

import numpy as np


def confirms(task):
    problem = task.problem
    assert "remainder when $N$ is divided by $1000$" in problem
    alphabet = re.search(r"\\\{(.*?)\\\}", problem)[1].split(", ")
    length = int(re.search(r"\$(\d+)\$", problem)[1])
    blocks = re.findall(r"\$([A-Za-z]{2,})\$", problem)
    assert set("".join(blocks)) <= set(alphabet)
    required = re.findall(r"\$(\w+)\$ appears at least once", problem)
    count = _circles if "clockwise" in problem else _rows
    total = count(alphabet, length, [block for block in blocks if block not in required])
    if required:
        total -= count(alphabet, length, blocks)
    return total % 1000 == int(task.reference)


def _rows(alphabet, length, blocks):
    assert sum(one in other for one in blocks for other in blocks) == len(blocks)
    words, clusters = {0: 1}, {}
    for end in range(1, length + 1):
        for block in blocks:
            start = end - len(block)
            clusters[block, end] = -words.get(start, 0) - sum(
                clusters.get((earlier, start + shared), 0)
                for earlier in blocks
                for shared in range(1, len(block))
                if earlier[-shared:] == block[:shared]
            )
        words[end] = len(alphabet) * words[end - 1] + sum(clusters[block, end] for block in blocks)
    return words[length]


def _circles(alphabet, length, blocks):
    assert len(alphabet) ** length < 2**63
    width = max(map(len, blocks))
    places = {"".join(each): place for place, each in enumerate(product(alphabet, repeat=width - 1))}
    matrix = np.zeros((len(places), len(places)), dtype=np.int64)
    for window in map("".join, product(alphabet, repeat=width)):
        matrix[places[window[:-1]], places[window[1:]]] = not any(block in window for block in blocks)
    return int(np.linalg.matrix_power(matrix, length).trace())
