#!/usr/bin/env python3
"""Prints Polynomials.h. Needs mpmath; pipe the output through clang-format."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp  # type: ignore

mp.mp.dps = 150
Function = Callable[[mp.mpf], mp.mpf]
NODES = 96


@dataclass
class Fit:
    """`function` on [low, high], such that its error times `weight` is a small fraction of an ulp."""

    name: str
    meaning: str
    function: Function
    low: float
    high: float
    weight: Function = lambda _: 1
    types: tuple[str, ...] = ("float", "double")
    bits: int = 0


def odd_tail(function: Function) -> Function:
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def scaled_erfcx(q: mp.mpf) -> mp.mpf:
    x = 4 * (1 + q) / (1 - q)
    return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1


def erfinv_tail(t: mp.mpf) -> mp.mpf:
    x = mp.sqrt(-mp.expm1(-3 - t))
    return mp.erfinv(x) / x - 1


def stirling_tail(u: mp.mpf) -> mp.mpf:
    x = 1 / mp.sqrt(u)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def exp_tail(r: mp.mpf) -> mp.mpf:
    return (mp.expm1(r) - r) / r**2


def atanh_tail(z: mp.mpf) -> mp.mpf:
    return (odd_tail(mp.atanh)(z) - mp.mpf(1) / 3) / z


def log_erfc(t: mp.mpf) -> mp.mpf:
    return mp.log(mp.erfc(1 + t))


def erfc_weight(t: mp.mpf) -> mp.mpf:
    return mp.erfc(1 + t)


FLOAT, DOUBLE = ("float",), ("double",)
FITS = [
    Fit("expTail", "(exp(x) - 1 - x) / x^2", exp_tail, -0.35, 0.35, lambda r: r * r),
    Fit("expm1Tail", "The same, for a small error relative to x", exp_tail, -0.35, 0.35, abs),
    Fit("logTail", "(log(1 + x) - x) / x^2", lambda f: (mp.log1p(f) - f) / f**2, -0.293, 0.415, abs, FLOAT),
    Fit("atanhTail", "(atanh(s) - s - s^3 / 3) / s^5, x = s^2", atanh_tail, 0, 0.0295, lambda z: 512 * z * z),
    Fit("sinTail", "(sin(s) - s) / s^3, x = s^2", odd_tail(mp.sin), 0, 0.63, abs),
    Fit("cosTail", "(cos(s) - 1) / x, x = s^2", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, 0, 0.63, abs),
    Fit("atanTail", "(atan(s) - s) / s^3, x = s^2", odd_tail(mp.atan), 0, 1, abs),
    Fit("asinTail", "(asin(s) - s) / s^3, x = s^2", odd_tail(mp.asin), 0, 0.33, abs),
    Fit("sinhTail", "(sinh(s) - s) / s^3, x = s^2", odd_tail(mp.sinh), 0, 1, abs),
    Fit("tanhTail", "(tanh(s) - s) / s^3, x = s^2", odd_tail(mp.tanh), 0, 0.64, abs),
    Fit("erfTail", "erf(s) / s - 1, x = s^2", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, 0, 1),
    Fit("logErfc", "log(erfc(1 + x))", log_erfc, 0, 3, erfc_weight, FLOAT),
    Fit("logErfc", "log(erfc(1 + x))", log_erfc, 0, 5, erfc_weight, DOUBLE),
    Fit("scaledErfcx", "(1 + 2s) erfcx(s) - 1, x = (s - 4) / (s + 4)", scaled_erfcx, -1, 1),
    Fit("erfinvTail", "erfinv(s) / s - 1, x = -log(1 - s^2) - 3", erfinv_tail, -3, 3, lambda _: 0.5),
    Fit("lgammaNear1", "lgamma(1 + x) / x", lambda t: mp.loggamma(1 + t) / t, -0.25, 0.5, types=DOUBLE),
    Fit("lgammaNear2", "lgamma(2 + x) / x", lambda t: mp.loggamma(2 + t) / t, -0.5, 0.5, types=DOUBLE),
    Fit("stirlingTail", "s times what Stirling's formula omits, x = 1 / s^2", stirling_tail, 0, 0.01, types=DOUBLE),
    Fit("roughInverseCbrt", "x^(-1/3) to 8 bits", lambda m: 1 / mp.cbrt(m), 1, 8, mp.cbrt, bits=8),
]


def coefficients(fit: Fit, kind: str) -> list[float]:
    """Weighted least squares at Chebyshev nodes, refitting the rest after each coefficient is rounded."""
    middle, radius = (mp.mpf(fit.high) + fit.low) / 2, (mp.mpf(fit.high) - fit.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    weights = [fit.weight(x) for x in nodes]
    wanted = [fit.function(x) * w for x, w in zip(nodes, weights, strict=True)]
    columns = [[w * x**power for x, w in zip(nodes, weights, strict=True)] for power in range(40)]
    gram = mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns])
    limit = mp.ldexp(1, -fit.bits) if fit.bits else mp.ldexp(0.4, -24 if kind == "float" else -53)
    for count in range(2, len(columns)):
        found: list[float] = []
        rest = wanted
        for first in range(count):
            right = mp.matrix([mp.fdot(column, rest) for column in columns[first:count]])
            value = float(mp.lu_solve(gram[first:count, first:count], right)[0])
            found.append(struct.unpack("f", struct.pack("f", value))[0] if kind == "float" else value)
            rest = [r - found[-1] * c for r, c in zip(rest, columns[first], strict=True)]
        if max(map(abs, rest)) < limit:
            return found
    raise ValueError(f"{fit.name} does not converge")


def main() -> None:
    print('// Written by fit_polynomials.py.\n#pragma once\n\n#include "math/Float.h"\n\nnamespace chip::math {')
    for fit in FITS:
        print(f"\n/// {fit.meaning}, for x in [{fit.low}, {fit.high}].")
        for kind in fit.types:
            terms = ", ".join(f"{c:.8e}f" if kind == "float" else f"{c:.16e}" for c in coefficients(fit, kind))
            print(f"CHIP_INLINE {kind} {fit.name}({kind} x) {{ return horner(x, {terms}); }}")
    print("\n} // namespace chip::math")


if __name__ == "__main__":
    main()
