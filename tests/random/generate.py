#!/usr/bin/env python3
"""Writes a CUDA program of random kernels that checks each against a model of CUDA's threads.

A kernel depends on its seed and --length alone. Build the program with this folder and tests/support on the include
path; nvcc needs sm_80 or later.
"""

import argparse
from collections.abc import Callable
from itertools import count
from math import prod
from pathlib import Path
from random import Random

from collectives import AddToTally, AddUnderLock, BlockExchange, CountingBarrier, ReadTally, Shuffle, Vote, WarpExchange
from expressions import WORD, Expressions, input_word
from model import OUTPUT_ROWS, WARP_SIZE, Block, Mask
from statements import Assign, Body, Context, If, Jump, Loop, PrivateArray, Statement, Store, Switch, finish

SHAPES = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (32, 3, 1), (16, 4, 1), (8, 4, 2), (4, 4, 4), (64, 2, 1)]
ODD_SHAPES = [(1, 1, 1), (7, 1, 1), (16, 1, 1), (33, 1, 1), (100, 1, 1), (12, 8, 1), (5, 3, 3), (1, 40, 1), (48, 2, 1)]

#: Each kernel draws on some of these groups, which finds more than always drawing on all.
FEATURES: list[tuple[float, list[Callable[[Context], Statement]]]] = [
    (1.0, [Assign, Assign, Store, If, If]),
    (0.8, [Loop, Loop]),
    (0.6, [Jump, Jump]),
    (0.6, [Shuffle, Shuffle, Vote, Vote]),
    (0.6, [BlockExchange, BlockExchange, CountingBarrier]),
    (0.2, [Switch]),
    (0.2, [PrivateArray, PrivateArray]),
    (0.2, [WarpExchange]),
    (0.2, [AddToTally, ReadTally]),
    (0.04, [AddUnderLock, ReadTally]),
]


class Kernel:
    def __init__(self, seed: int, length: int) -> None:
        random = Random(seed)
        self.seed = seed
        self.shape = random.choice(random.choice([SHAPES, ODD_SHAPES]))
        self.threads, self.blocks = prod(self.shape), random.randint(1, 3)
        self.argument = random.randint(self.threads // 2, self.threads * self.blocks)
        kinds = [kind for chance, group in FEATURES if random.random() < chance for kind in group]
        self.body = Body(Context(random, Expressions(random, self.threads), kinds, count(), Mask("")), length)
        self.digest = self.run()
        while self.body.drop_undefined():
            self.digest = self.run()

    def start_block(self, index: int) -> Block:
        """As PROLOGUE in harness.h does."""
        width, height, _ = self.shape
        threads = range(self.threads)
        ranks = [index * self.threads + t for t in threads]
        variables = {
            "n": [self.argument] * self.threads,
            "block": [index] * self.threads,
            "t": list(threads),
            "g": ranks,
            "warp": [t // WARP_SIZE for t in threads],
            "lane": [t % WARP_SIZE for t in threads],
            "x": [t % width for t in threads],
            "y": [t // width % height for t in threads],
            "z": [t // (width * height) for t in threads],
            "a": ranks,
            "b": [input_word(g) for g in ranks],
            "c": [self.argument] * self.threads,
            "d": [1] * self.threads,
        }
        arrays = {name: [0] * self.threads for name in ("shared", "global", "own0", "own1", "own2")}
        return Block(variables, frozenset(threads), [[0] * self.threads for _ in range(OUTPUT_ROWS)], arrays)

    def run(self) -> int:
        blocks = [self.start_block(index) for index in range(self.blocks)]
        for block in blocks:
            self.body.run(block, block.live)
            finish(block, block.live)
        digest = 0
        for word in (word for row in range(OUTPUT_ROWS) for block in blocks for word in block.output[row]):
            digest = ((digest ^ digest >> 15 ^ word) * 16777619 + 1) & WORD
        return digest

    def source(self) -> list[str]:
        body = self.body.source()
        text = "\n".join(body)
        needs = {"SHARED": "exchange(shared", "TALLY": "tally", "LOCK": "guarded"}
        start = [f"  CLEAR_{name};" for name, use in needs.items() if use in text]
        if "tally" in text or "guarded" in text:
            start.append("  __syncthreads();")
        return [f"KERNEL(kernel{self.seed}) {{", f"  PROLOGUE({self.threads});", *start, *body, "  FINISH;", "}", ""]

    def case(self) -> str:
        return (
            f"  {{{self.seed}, kernel{self.seed}, {self.blocks}, dim3{self.shape}, {self.argument}, {self.digest}u}},"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--length", type=int, default=6, help="statements at the top level of each kernel")
    arguments = parser.parse_args()
    kernels = [Kernel(arguments.first + index, arguments.length) for index in range(arguments.count)]
    lines = ['#include "harness.h"', "", *(line for kernel in kernels for line in kernel.source())]
    lines += ["int main() {", "  return runCases({", *(f"  {kernel.case()}" for kernel in kernels), "  });", "}", ""]
    arguments.output.write_text("\n".join(lines))


if __name__ == "__main__":
    main()
