// Turns a row's parameter list into parameters with names that macros know, and into their uses.
#pragma once

#include <tuple>

namespace chip::api {

template <class Signature> struct ParameterList;
template <class Result, class... Parameters> struct ParameterList<Result(Parameters...)> {
  template <size_t Index> using At = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};
template <class Signature, size_t Index> using ParameterAt = typename ParameterList<Signature>::template At<Index>;

} // namespace chip::api

// clang-format off
#define CHIP_EACH0(use, with)
#define CHIP_EACH1(use, with) use(with, 0)
#define CHIP_EACH2(use, with) CHIP_EACH1(use, with), use(with, 1)
#define CHIP_EACH3(use, with) CHIP_EACH2(use, with), use(with, 2)
#define CHIP_EACH4(use, with) CHIP_EACH3(use, with), use(with, 3)
#define CHIP_EACH5(use, with) CHIP_EACH4(use, with), use(with, 4)
#define CHIP_EACH6(use, with) CHIP_EACH5(use, with), use(with, 5)
#define CHIP_EACH7(use, with) CHIP_EACH6(use, with), use(with, 6)
#define CHIP_EACH8(use, with) CHIP_EACH7(use, with), use(with, 7)
#define CHIP_EACH9(use, with) CHIP_EACH8(use, with), use(with, 8)
#define CHIP_EACH10(use, with) CHIP_EACH9(use, with), use(with, 9)
#define CHIP_EACH11(use, with) CHIP_EACH10(use, with), use(with, 10)
#define CHIP_EACH12(use, with) CHIP_EACH11(use, with), use(with, 11)
#define CHIP_EACH13(use, with) CHIP_EACH12(use, with), use(with, 12)
#define CHIP_EACH14(use, with) CHIP_EACH13(use, with), use(with, 13)
#define CHIP_FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) CHIP_EACH##count
#define CHIP_EACH_OF(...) CHIP_FIFTEENTH(__VA_ARGS__ __VA_OPT__(,) 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )
// clang-format on

#define CHIP_PARAMETER(Signature, index) chip::api::ParameterAt<Signature, index> argument##index
#define CHIP_ARGUMENT(unused, index) argument##index
#define CHIP_COMMA_IF_ANY(...) __VA_OPT__(, )

/// As many parameters as `parameters` has, with the types of `Signature`.
#define CHIP_PARAMETERS(Signature, parameters) CHIP_EACH_OF parameters(CHIP_PARAMETER, Signature)
/// Their names, each after a comma.
#define CHIP_ARGUMENTS(parameters) CHIP_COMMA_IF_ANY parameters CHIP_EACH_OF parameters(CHIP_ARGUMENT, )
