"""The state of one block in a model of CUDA that runs every statement for all threads at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from expressions import Expression, Values, Variables

WARP_SIZE = 32
OUTPUT_ROWS = 8

Threads = frozenset[int]


def warps_of(threads: Threads) -> Iterator[list[int]]:
    for warp in sorted({thread // WARP_SIZE for thread in threads}):
        yield [thread for thread in range(warp * WARP_SIZE, (warp + 1) * WARP_SIZE) if thread in threads]


@dataclass
class Block:
    variables: Variables
    live: Threads
    #: Rows of one word for each thread.
    output: list[Values]
    #: The arrays through which threads exchange words, by name.
    arrays: dict[str, Values]
    tally: int = 0
    #: The threads that have left the innermost loop, or its current trip.
    jumped: dict[str, Threads] = field(default_factory=dict)

    def where(self, condition: Expression, among: Threads) -> Threads:
        values = condition.evaluate(self.variables)
        return frozenset(thread for thread in among if values[thread])

    def assign(self, name: str, values: dict[int, int]) -> None:
        self.variables[name] = [values.get(thread, old) for thread, old in enumerate(self.variables[name])]

    def names_exactly(self, named: Threads, active: Threads) -> bool:
        """Whether a warp operation with the mask `named` waits for the `active` lanes and no others."""
        warps = {thread // WARP_SIZE for thread in active}
        return not any(thread // WARP_SIZE in warps for thread in (named & self.live) - active)


@dataclass
class Mask:
    """The variable that names the lanes inside a branch or a loop. Only those that are used get declared."""

    name: str
    source: "MaskUse | None" = None
    value: Threads = frozenset()
    right: bool = True
    used: bool = False

    def defined(self) -> bool:
        return self.right and self.source is not None and self.source.defined()


@dataclass
class MaskUse:
    """A warp operation's choice of mask: the full one if that always fits, or else its scope's."""

    scope: Mask
    full_fits: bool = True
    scope_fits: bool = True

    def observe(self, block: Block, active: Threads) -> None:
        self.full_fits &= block.names_exactly(block.live, active)
        self.scope_fits &= block.names_exactly(self.scope.value, active)

    def defined(self) -> bool:
        return self.full_fits or (self.scope_fits and self.scope.defined())

    def __str__(self) -> str:
        if self.full_fits:
            return "~0u"
        self.scope.used = True
        return self.scope.name
