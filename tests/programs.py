"""Writes random AnyDice programs, small enough to run with no optimisation, that lean on what each one assumes."""

import random

POOLS = ("3d4", "4d3", "2d5", "d6", "3d{-1, 0, 0, 2}", "2d(d2 + d2)", "d4 - 2", "5d2")
TESTS = ("=", "!=", "<", "<=", ">", ">=")


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.numbers, self.rolls = ["G", "H"], []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def small(self):
        return str(self.random.randint(0, 4))

    def fixed(self):
        return self.pick(self.small, self.small, self.small, "G", "H", "{1, 3}", "{2..3}", "(G + 1)")

    def use_of_roll(self):
        roll, test = self.pick(*self.rolls), self.pick(*TESTS)
        return self.pick(
            f"({roll} {test} {self.fixed()})",
            f"({self.fixed()} {test} {roll})",
            f"({self.fixed()}@{roll} {test} {self.fixed()})",
            f"({self.small()}@{roll})",
            f"(#{roll}@{roll} {test} {self.small()})",
            f"[count {self.fixed()} in {roll}]",
            f"[{roll} contains {self.fixed()}]",
            f"#{roll}",
            lambda: self.pick(
                f"({roll} + 0)",
                f"({self.number(0)}@{roll})",
                f"({self.pick(*self.numbers)}@{roll})",
                f"[count {roll} in {self.fixed()}]",
            ),
        )

    def number(self, depth=2):
        leaves = [self.small, lambda: f"({self.pick(*self.numbers)} {self.pick(*TESTS)} {self.fixed()})"]
        leaves += [self.use_of_roll] * 3 if self.rolls else leaves[1:]
        if not depth or self.random.random() < 0.4:
            return self.pick(*leaves, lambda: self.pick(*self.numbers))
        left, right = self.number(depth - 1), self.number(depth - 1)
        return self.pick(f"({left} {self.pick(*'+-*/&|', *TESTS)} {right})", f"[highest of {left} and {right}]")

    def dice(self):
        one, other = self.pick(*POOLS), self.pick(*POOLS)
        return self.pick(
            one,
            one,
            f"[{self.pick('highest', 'lowest')} of {one} and {other}]",
            f"[count {self.pick(self.fixed, other)} in {one}]",
            f"[count {one} in {self.fixed()}]",
            f"[{one} contains {self.pick(self.small, 'd3')}]",
            f"[{self.pick('sort', 'reverse', 'absolute', 'explode')} {one}]",
            f"[{self.pick('highest', 'middle', 'lowest')} {self.pick(self.small, 'd2')} of {one}]",
        )

    def call(self, argument):
        name, kinds = self.pick(*self.functions)
        return f"[{name} {' with '.join(f'({argument()})' for _ in kinds)}]"

    def value(self):
        def inner_call():
            return f"{self.number(0)} + {self.call(lambda: self.pick(self.number, self.number, 'd2', '2d2'))}"

        return self.pick(*[self.number] * 5, lambda: f"{self.number(0)} + d2", "d{}", inner_call)

    def statement(self, depth=1):
        def loop():
            over = self.pick("{1..2}", "{1..G}", *self.rolls, *self.rolls)
            self.numbers += ["I", "I"]
            use = self.pick(self.number, lambda: f"I@{self.pick(*self.rolls)}" if self.rolls else "I")
            del self.numbers[-2:]
            return f"loop I over {over} {{ T: {self.pick('T', '2 * T')} + {use} }}"

        def branch():
            return f"if {self.number()} {{ {self.statement(depth - 1)} }}" if depth else "T: 1"

        def assignment():
            return f"{self.pick('T', 'T', 'T', 'T', *self.numbers, *self.rolls)}: {self.number()}"

        return self.pick(loop, branch, assignment, lambda: f"if {self.number()} {{ result: {self.value()} }}")

    def function(self, name):
        kinds = self.pick("n", "s", "s", "nn", "sn", "ns", "ss", "nsn")
        names = self.random.sample(["A", "B", "C", "C", "G", "I"], len(kinds))
        self.functions.append((name, kinds))
        self.numbers = ["G", "H", "T", *[each for each, kind in zip(names, kinds, strict=True) if kind == "n"] * 3]
        self.rolls = [each for each, kind in zip(names, kinds, strict=True) if kind == "s"]
        body = [self.pick(*["T: 0"] * 5, ""), *(self.statement() for _ in range(self.random.randint(0, 2)))]
        signature = " with ".join(map("{}:{}".format, names, kinds))
        return f"function: {name} {signature} {{\n {' '.join(body)}\n result: T + {self.value()}\n}}"

    def program(self):
        lines = ["G: 2 H: 3 T: 0", f'set "maximum function depth" to {self.pick(1, 2, 2, 3)}']
        lines += [self.function(name) for name in "fg"[: self.pick(1, 2)]]
        shown = f"output {self.call(lambda: self.pick(*POOLS, self.dice, self.fixed))}"
        change = self.pick("H: 1", "G: 3", 'set "position order" to "lowest first"', lambda: self.function("f"))
        return "\n".join([*lines, shown, change, shown, f"output {self.dice()}"])


def program(seed):
    return Writer(seed).program()
