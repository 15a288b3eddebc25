"""A benchmark with the usual grader that reads a submission in its own way."""

import math_gym


class Backwards(math_gym.Benchmark):
    def load(self, split):
        return [math_gym.Task("only", "Write 6 times 7 backwards.", "42")]

    def read_submission(self, call, resources):
        return call.arguments["answer"][::-1]
