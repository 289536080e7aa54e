// The function objects that CUDA 12 and rocThrust have, and Thrust has since dropped. A program's own hide these.
#pragma once

#include_next <thrust/functional.h>

THRUST_NAMESPACE_BEGIN
namespace __dropped {

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

template <class T = void> struct identity : unary_function<T, T> {
  _CCCL_HOST_DEVICE constexpr T operator()(const T &value) const { return value; }
};
template <> struct identity<void> {
  template <class T> _CCCL_HOST_DEVICE constexpr T operator()(const T &value) const { return value; }
};

} // namespace __dropped
using namespace __dropped;
THRUST_NAMESPACE_END
