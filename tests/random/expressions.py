"""Random expressions over 32-bit words, each as CUDA source and as a function of every thread's variables."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from random import Random

WORD = 0xFFFFFFFF
INPUT_SIZE = 8192
VARIABLES = "abcd"

Values = list[int]
Variables = dict[str, Values]


@dataclass(frozen=True)
class Expression:
    text: str
    evaluate: Callable[[Variables], Values]

    def __str__(self) -> str:
        return self.text


def named(name: str) -> Expression:
    return Expression(name, lambda variables: variables[name])


def constant(value: int) -> Expression:
    return Expression(f"{value}u", lambda variables: [value] * len(variables["t"]))


def apply(form: str, function: Callable[..., int], *operands: Expression) -> Expression:
    def evaluate(variables: Variables) -> Values:
        return [result & WORD for result in map(function, *(operand.evaluate(variables) for operand in operands))]

    return Expression(form.format(*operands), evaluate)


def signed(word: int, bits: int = 32) -> int:
    half = 1 << (bits - 1)
    return (word + half) % (2 * half) - half


def input_word(index: int) -> int:
    """As harness.h fills the input."""
    return ((index * 2654435761) & WORD) >> (index % 29)


UNARY: dict[str, Callable[..., int]] = {
    "(~{})": lambda a: ~a,
    "unsigned(__popc({}))": int.bit_count,
    "unsigned(__clz({}))": lambda a: 32 - a.bit_length(),
    "unsigned((signed char)({}))": lambda a: signed(a, 8),
    "unsigned((unsigned short)({}))": lambda a: a & 0xFFFF,
    "({} / 7)": lambda a: a // 7,
    "({} % 12)": lambda a: a % 12,
    "in[{} % 8192]": lambda a: input_word(a % INPUT_SIZE),
}
BINARY: dict[str, Callable[..., int]] = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} ^ {})": lambda a, b: a ^ b,
    "({} & {})": lambda a, b: a & b,
    "({} | {})": lambda a, b: a | b,
    "({} * 31 + {})": lambda a, b: a * 31 + b,
    "({} << {} % 32)": lambda a, b: a << b % 32,
    "({} >> {} % 32)": lambda a, b: a >> b % 32,
    "unsigned(int({}) >> {} % 32)": lambda a, b: signed(a) >> b % 32,
    "quotient({}, {})": lambda a, b: a // b if b else 0,
    "min({}, {})": min,
    "unsigned(max(int({}), int({})))": lambda a, b: max(signed(a), signed(b)),
    "unsigned(1ull * {} * {} >> 19)": lambda a, b: a * b >> 19,
    "unsigned(float({} % 1024) * float({} % 1024) + 0.5f)": lambda a, b: (a % 1024) * (b % 1024),
}
COMPARISONS: dict[str, Callable[..., int]] = {
    "({} < {})": lambda a, b: a < b,
    "({} >= {})": lambda a, b: a >= b,
    "(int({}) <= int({}))": lambda a, b: signed(a) <= signed(b),
    "({} % 3 == {} % 3)": lambda a, b: a % 3 == b % 3,
    "({} % 2 != {} % 2)": lambda a, b: a % 2 != b % 2,
}


class Spread(Enum):
    """Among which threads a value is the same, by the names that it may use."""

    BLOCK = ("n", "block")
    WARP = ("warp", "warp", "block")
    INDEX = ("t", "g", "lane", "x", "y", "z")
    DATA = (*VARIABLES, *VARIABLES, "t", "g")


@dataclass
class Expressions:
    random: Random
    threads: int
    counters: tuple[str, ...] = ()

    def combine(self, table: dict[str, Callable[..., int]], *operands: Expression) -> Expression:
        return apply(*self.random.choice(list(table.items())), *operands)

    def spread(self) -> Spread:
        return self.random.choice(list(Spread))

    def leaf(self, spread: Spread) -> Expression:
        return named(self.random.choice(spread.value + self.counters))

    def load(self, spread: Spread) -> Expression:
        """A uniform, contiguous or strided one, from an index that may have wrapped on the way."""
        index = self.leaf(Spread.INDEX if spread == Spread.DATA else spread)
        stride, offset = self.random.choice([1, 1, 1, 2, 3, -1]), self.random.randrange(4096, 4160)
        return apply(f"in[{{}} * {stride & WORD}u + {offset}]", lambda i: input_word(i * stride + offset), index)

    def value(self, spread: Spread = Spread.DATA, depth: int = 2) -> Expression:
        if depth == 0:
            return self.load(spread) if self.random.random() < 0.2 else self.leaf(spread)
        first, choice = self.value(spread, depth - 1), self.random.random()
        if choice < 0.15:
            return self.combine(UNARY, first)
        if choice < 0.35:
            return self.combine(BINARY, first, constant(self.random.getrandbits(self.random.choice([3, 6, 32]))))
        second = self.value(spread, self.random.randrange(depth))
        if choice < 0.9:
            return self.combine(BINARY, first, second)
        return apply("({} ? {} : {})", lambda c, a, b: a if c else b, self.condition(), first, second)

    def condition(self) -> Expression:
        if self.random.random() < 0.35:
            index = named(self.random.choice(["t", "t", "g", "lane", "x", "y", "warp"]))
            bounds = [1, 2, 16, 32, 32, 64, self.random.randrange(self.threads)]
            bound = self.random.choice([named("n"), *map(constant, bounds)])
            return self.combine(dict(list(COMPARISONS.items())[:3]), index, bound)
        spread = self.spread()
        return self.combine(COMPARISONS, self.value(spread, 1), self.value(spread, 0))
