"""Statements in which the threads of a warp or a block work together."""

from collections.abc import Callable
from functools import reduce
from operator import and_, or_, xor

from expressions import WORD, Spread, Values, constant, signed
from model import WARP_SIZE, Block, MaskUse, Threads, warps_of
from statements import Context, Statement


class Collective(Statement):
    """Each thread offers `value`, and adds what it gets to `target`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.target = context.variable()
        self.value = context.expressions.value(depth=1)

    def add(self, block: Block, results: dict[int, int]) -> None:
        old = block.variables[self.target]
        block.assign(self.target, {thread: (old[thread] + result) & WORD for thread, result in results.items()})


class WarpOperation(Collective):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.mask = MaskUse(context.scope)

    def defined(self) -> bool:
        return self.mask.defined()


def ballot(lanes: dict[int, int], test: Callable[[int], int]) -> int:
    return sum(1 << lane for lane, value in lanes.items() if test(value))


#: Each is a function of the lanes' values and the caller's own.
VOTES: dict[str, Callable[[dict[int, int], int], int]] = {
    "__ballot_sync({}, {} % 2)": lambda lanes, _: ballot(lanes, lambda value: value % 2),
    "__any_sync({}, {} % 16 == 1)": lambda lanes, _: any(value % 16 == 1 for value in lanes.values()),
    "__all_sync({}, {} % 16 != 1)": lambda lanes, _: all(value % 16 != 1 for value in lanes.values()),
}
REDUCTIONS: dict[str, Callable[[dict[int, int], int], int]] = {
    "__match_any_sync({}, {} % 5)": lambda lanes, own: ballot(lanes, lambda value: value % 5 == own % 5),
    "__reduce_add_sync({}, {})": lambda lanes, _: sum(lanes.values()),
    "__reduce_max_sync({}, {})": lambda lanes, _: max(lanes.values()),
    "__reduce_min_sync({}, int({}))": lambda lanes, _: min(map(signed, lanes.values())),
    "__reduce_and_sync({}, {})": lambda lanes, _: reduce(and_, lanes.values()),
    "__reduce_or_sync({}, {})": lambda lanes, _: reduce(or_, lanes.values()),
    "__reduce_xor_sync({}, {})": lambda lanes, _: reduce(xor, lanes.values()),
}


class Vote(WarpOperation):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        table = VOTES if context.random.random() < 0.7 else REDUCTIONS
        self.form, self.function = context.random.choice(list(table.items()))

    def run(self, block: Block, active: Threads) -> None:
        self.mask.observe(block, active)
        values = self.value.evaluate(block.variables)
        for warp in warps_of(active):
            lanes = {thread % WARP_SIZE: values[thread] for thread in warp}
            self.add(block, {thread: self.function(lanes, values[thread]) for thread in warp})

    def source(self) -> list[str]:
        return [f"{self.target} += {self.form.format(self.mask, self.value)};"]


#: The lane to read, from one's own, the operand and the width, in CUDA source and as a function.
SOURCES: dict[str, tuple[str, Callable[[int, int, int], int]]] = {
    "__shfl_sync": ("lane / {1} * {1} + {0} % {1}", lambda lane, n, width: lane // width * width + n % width),
    "__shfl_up_sync": ("lane % {1} >= {0} ? lane - {0} : lane", lambda lane, n, width: lane - n * (lane % width >= n)),
    "__shfl_down_sync": (
        "lane % {1} + {0} < {1} ? lane + {0} : lane",
        lambda lane, n, width: lane + n * (lane % width + n < width),
    ),
    "__shfl_xor_sync": (
        "(lane ^ {0}) / {1} <= lane / {1} ? lane ^ {0} : lane",
        lambda lane, n, width: lane ^ n if (lane ^ n) // width <= lane // width else lane,
    ),
}


class Shuffle(WarpOperation):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        random = context.random
        self.name = random.choice(list(SOURCES))
        self.width = random.choice([32, 32, 32, 16, 8, 2])
        self.operand = constant(random.choice([1, 2, 4, 16, random.randrange(WARP_SIZE)]))
        if random.random() < 0.4:
            self.operand = context.expressions.value(context.expressions.spread(), 1)
        self.reads_absent_lane = False

    def run(self, block: Block, active: Threads) -> None:
        self.mask.observe(block, active)
        values, operands = self.value.evaluate(block.variables), self.operand.evaluate(block.variables)
        results = {}
        for thread in active:
            lane = thread % WARP_SIZE
            other = thread - lane + SOURCES[self.name][1](lane, operands[thread] % WARP_SIZE, self.width)
            results[thread] = values[other] if other in active else 0
            self.reads_absent_lane |= other not in active
        self.add(block, results)

    def source(self) -> list[str]:
        operand = f"({self.operand} % 32)"
        call = f"{self.name}({self.mask}, {self.value}, {operand}, {self.width})"
        if self.reads_absent_lane:
            call = f"ifPresent({self.mask}, {SOURCES[self.name][0].format(operand, self.width)}, {call})"
        return [f"{self.target} += {call};"]


class WarpExchange(WarpOperation):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.distance = context.random.randrange(1, WARP_SIZE)

    def run(self, block: Block, active: Threads) -> None:
        self.mask.observe(block, active)
        values = self.value.evaluate(block.variables)
        self.add(block, {t: values[t ^ self.distance] for t in active if t ^ self.distance in active})

    def source(self) -> list[str]:
        return [f"{self.target} += throughMemory({self.mask}, lanes, t, {self.distance}, {self.value});"]


class BlockOperation(Collective):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.all_arrive = True

    def run(self, block: Block, active: Threads) -> None:
        self.all_arrive &= active == block.live
        self.add(block, self.results(block, active, self.value.evaluate(block.variables)))

    def results(self, block: Block, active: Threads, values: Values) -> dict[int, int]:
        raise NotImplementedError

    def defined(self) -> bool:
        return self.all_arrive


COUNTS: dict[str, Callable[[Values], int]] = {
    "__syncthreads_count({} % 2)": lambda values: sum(value % 2 for value in values),
    "!!__syncthreads_or({} % 64 == 1)": lambda values: any(value % 64 == 1 for value in values),
    "!!__syncthreads_and({} % 64 != 1)": lambda values: all(value % 64 != 1 for value in values),
}


class CountingBarrier(BlockOperation):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.form, self.function = context.random.choice(list(COUNTS.items()))

    def results(self, block: Block, active: Threads, values: Values) -> dict[int, int]:
        return dict.fromkeys(active, self.function([values[thread] for thread in active]))

    def source(self) -> list[str]:
        return [f"{self.target} += {self.form.format(self.value)};"]


class BlockExchange(BlockOperation):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.array = context.random.choice(["shared", "shared", "global"])
        self.other = context.expressions.value(context.random.choice([Spread.INDEX, context.expressions.spread()]), 1)

    def results(self, block: Block, active: Threads, values: Values) -> dict[int, int]:
        array, others = block.arrays[self.array], self.other.evaluate(block.variables)
        for thread in active:
            array[thread] = values[thread]
        return {thread: array[others[thread] % len(array)] for thread in active}

    def source(self) -> list[str]:
        return [f"{self.target} += exchange({self.array}, t, {self.other} % threads, {self.value});"]


class AddToTally(Collective):
    FORM = "atomicAdd(&tally, {});"

    def run(self, block: Block, active: Threads) -> None:
        values = self.value.evaluate(block.variables)
        block.tally += sum(values[thread] for thread in active)

    def source(self) -> list[str]:
        return [self.FORM.format(self.value)]


class AddUnderLock(AddToTally):
    FORM = "addUnderLock(lock, guarded, {});"


class ReadTally(BlockOperation):
    def results(self, block: Block, active: Threads, values: Values) -> dict[int, int]:
        return dict.fromkeys(active, block.tally)

    def source(self) -> list[str]:
        return [f"__syncthreads(); {self.target} += tally + guarded; __syncthreads();"]
