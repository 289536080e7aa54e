"""Statements that one thread can run alone, and what all statements have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from expressions import VARIABLES, WORD, Expression, Expressions, apply, named
from model import OUTPUT_ROWS, Block, Mask, MaskUse, Threads


@dataclass
class Context:
    """Where a statement is being made."""

    random: Random
    expressions: Expressions
    kinds: list[Callable[["Context"], "Statement"]]
    numbers: Iterator[int]
    scope: Mask
    depth: int = 0

    def variable(self) -> str:
        return self.random.choice(VARIABLES)


class Statement:
    """Its results are defined unless running it shows otherwise, and then it is taken out."""

    def __init__(self, context: Context) -> None:
        self.bodies: list[Body] = []

    def run(self, block: Block, active: Threads) -> None:
        raise NotImplementedError

    def source(self) -> list[str]:
        raise NotImplementedError

    def defined(self) -> bool:
        return True


class Body:
    def __init__(self, context: Context, length: int) -> None:
        kinds = [kind for kind in context.kinds if context.depth < 3 or kind not in (If, Loop, Switch)]
        self.statements = [context.random.choice(kinds)(context) for _ in range(length)]

    def run(self, block: Block, active: Threads) -> None:
        for statement in self.statements:
            active = (active & block.live).difference(*block.jumped.values())
            if active:
                statement.run(block, active)

    def drop_undefined(self) -> bool:
        kept = [statement for statement in self.statements if statement.defined()]
        dropped = [body.drop_undefined() for statement in kept for body in statement.bodies]
        dropped.append(kept != self.statements)
        self.statements = kept
        return any(dropped)

    def source(self) -> list[str]:
        return ["  " + line for statement in self.statements for line in statement.source()]


def nested(context: Context, scope: Mask) -> Body:
    return Body(replace(context, scope=scope, depth=context.depth + 1), context.random.randint(1, 4 - context.depth))


class Assign(Statement):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.target = context.variable()
        self.value = context.expressions.value()
        # Mostly keeping the old value lets an earlier fault reach the output.
        if context.random.random() < 0.8:
            self.value = apply("{} * 3 + {}", lambda a, b: a * 3 + b, named(self.target), self.value)
        else:
            self.value = context.expressions.value(context.expressions.spread(), 1)

    def run(self, block: Block, active: Threads) -> None:
        values = self.value.evaluate(block.variables)
        block.assign(self.target, {thread: values[thread] for thread in active})

    def source(self) -> list[str]:
        return [f"{self.target} = {self.value};"]


class Store(Statement):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.row = context.random.randrange(len(VARIABLES), OUTPUT_ROWS)
        self.value = context.expressions.value(depth=1)
        self.form = context.random.choice(["{} = {};", "{} += {};", "atomicAdd(&{}, {});"])

    def run(self, block: Block, active: Threads) -> None:
        values, row = self.value.evaluate(block.variables), block.output[self.row]
        for thread in active:
            row[thread] = (values[thread] + (0 if " = " in self.form else row[thread])) & WORD

    def source(self) -> list[str]:
        return [self.form.format(f"out[{self.row} * total + g]", self.value)]


class PrivateArray(Statement):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.target = context.variable()
        self.index = context.expressions.value(context.expressions.spread(), 1)

    def run(self, block: Block, active: Threads) -> None:
        indices, values = self.index.evaluate(block.variables), block.variables[self.target]
        found = {}
        for thread in active:
            array = block.arrays[f"own{indices[thread] % 3}"]
            found[thread], array[thread] = array[thread], values[thread]
        block.assign(self.target, found)

    def source(self) -> list[str]:
        return [f"trade(own[{self.index} % 3], {self.target});"]


class Jump(Statement):
    """A return, break or continue."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.keyword = context.random.choice(["return", *["break", "continue"] * len(context.expressions.counters)])
        self.condition = context.expressions.condition()
        self.ends_block = False

    def run(self, block: Block, active: Threads) -> None:
        leaving = block.where(self.condition, active)
        if self.keyword != "return":
            block.jumped[self.keyword] |= leaving
            return
        finish(block, leaving)
        self.ends_block |= not block.live and block.variables["block"][0] == 0

    def defined(self) -> bool:
        # It would be, but nothing after it would be tested.
        return not self.ends_block

    def source(self) -> list[str]:
        return [f"if {self.condition} {'return FINISH' if self.keyword == 'return' else self.keyword};"]


def finish(block: Block, threads: Threads) -> None:
    for row, name in zip(block.output, VARIABLES, strict=False):
        for thread in threads:
            row[thread] = block.variables[name][thread]
    block.live -= threads


class Choice(Statement):
    """Each thread runs the body whose number `selector` gives."""

    def __init__(self, context: Context, selector: Expression, count: int) -> None:
        super().__init__(context)
        self.selector = selector
        self.mask = MaskUse(context.scope)
        self.scopes = [Mask(f"m{next(context.numbers)}", self.mask) for _ in range(count)]
        self.bodies = [nested(context, scope) for scope in self.scopes]

    def run(self, block: Block, active: Threads) -> None:
        self.mask.observe(block, active)
        choices = self.selector.evaluate(block.variables)
        for number, (scope, body) in enumerate(zip(self.scopes, self.bodies, strict=True)):
            scope.value = frozenset(thread for thread in active if choices[thread] == number)
            body.run(block, scope.value)

    def declare_masks(self) -> list[str]:
        return [
            f"unsigned {scope.name} = __ballot_sync({self.mask}, {self.selector} == {number});"
            for number, scope in enumerate(self.scopes)
            if scope.used
        ]


class If(Choice):
    def __init__(self, context: Context) -> None:
        self.condition = context.expressions.condition()
        super().__init__(context, apply("(!{})", lambda holds: not holds, self.condition), context.random.randint(1, 2))

    def source(self) -> list[str]:
        lines = [f"if {self.condition} {{", *self.bodies[0].source()]
        for body in self.bodies[1:]:
            lines += ["} else {", *body.source()]
        return [*self.declare_masks(), *lines, "}"]


class Switch(Choice):
    def __init__(self, context: Context) -> None:
        value = context.expressions.value(context.expressions.spread(), 1)
        # A break inside it would leave the switch, not a loop around that.
        inside = replace(context, expressions=replace(context.expressions, counters=()), depth=max(context.depth, 2))
        super().__init__(inside, apply("({} % 4)", lambda a: a % 4, value), 3)

    def source(self) -> list[str]:
        lines = [f"switch {self.selector} {{"]
        for number, body in enumerate(self.bodies):
            lines += [f"case {number}: {{", *body.source(), "} break;"]
        return [*self.declare_masks(), *lines, "}"]


class Loop(Statement):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        number, expressions = next(context.numbers), context.expressions
        self.counter = f"i{number}"
        bound = expressions.value(expressions.spread(), 1)
        self.condition = apply("({} <= {} % 4)", lambda i, limit: i <= limit % 4, named(self.counter), bound)
        self.mask = MaskUse(context.scope)
        self.scope = Mask(f"m{number}", self.mask)
        inside = replace(expressions, counters=(*expressions.counters, self.counter))
        self.bodies = [nested(replace(context, expressions=inside), self.scope)]

    def run(self, block: Block, active: Threads) -> None:
        self.mask.observe(block, active)
        outer, trip = block.jumped, 0
        self.scope.value = active
        while active:
            block.variables[self.counter] = [trip] * len(block.variables["t"])
            self.scope.right &= block.names_exactly(self.scope.value, active)
            self.scope.value = block.where(self.condition, active)
            block.jumped = {"break": frozenset(), "continue": frozenset()}
            self.bodies[0].run(block, self.scope.value)
            active, trip = (self.scope.value & block.live) - block.jumped["break"], trip + 1
        block.jumped = outer

    def source(self) -> list[str]:
        body, mask = self.bodies[0].source(), self.scope.name
        start, condition = f"{self.counter} = 0", str(self.condition)
        if self.scope.used:
            start, condition = f"{start}, {mask} = {self.mask}", f"narrow({mask}, {condition})"
        return [f"for (unsigned {start}; {condition}; {self.counter}++) {{", *body, "}"]
