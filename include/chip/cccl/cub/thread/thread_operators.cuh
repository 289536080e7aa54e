// The functors that CUDA 12 and hipCUB have, and CUB has since dropped. A program's own cub::Sum hides these.
#pragma once

#include_next <cub/thread/thread_operators.cuh>

CUB_NAMESPACE_BEGIN
namespace __dropped {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Min = ::cuda::minimum<>;
using Max = ::cuda::maximum<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
} // namespace __dropped
using namespace __dropped;
CUB_NAMESPACE_END
