// The iterators that CUDA 12 and hipCUB have, and CUB has since dropped.
#pragma once

#include_next <cub/cub.cuh>

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

CUB_NAMESPACE_BEGIN
namespace __dropped {
template <class T> using ConstantInputIterator = THRUST_NS_QUALIFIER::constant_iterator<T>;
template <class T> using CountingInputIterator = THRUST_NS_QUALIFIER::counting_iterator<T>;
template <class T, class Function, class Input>
using TransformInputIterator = THRUST_NS_QUALIFIER::transform_iterator<Function, Input, T, T>;
} // namespace __dropped
CUB_NAMESPACE_END
