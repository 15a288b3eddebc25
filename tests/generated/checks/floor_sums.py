"""Go through the terms one by one."""

import re


def confirms(task):
    problem = task.problem
    assert re.search(r"remainder when \$[SNT]\$ is divided by \$1000\$", problem)
    span = re.search(r"(\d+) \\le [knj] \\le (\d+)", problem) or re.search(r"\\sum_\{[knj]=(\d+)\}\^\{(\d+)\}", problem)
    slope, offset = map(int, re.search(r"[${](\d+)[knj] \+ (\d+)[$}]", problem).groups())
    values = [slope * k + offset for k in range(int(span[1]), int(span[2]) + 1)]
    if small := re.search(r"remainder less than \$(\d+)\$ on division by \$(\d+)\$", problem):
        limit, divisor = map(int, small.groups())
        total = sum(value % divisor < limit for value in values)
    else:
        divisor = int(re.search(r"\}\{(\d+)\} \\right\\rfloor", problem)[1])
        total = sum(value // divisor for value in values)
    return total % 1000 == int(task.reference)
