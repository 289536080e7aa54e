// CUB under its HIP name.
#pragma once

#include <cub/cub.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HipcubDebug(error) (error)

namespace hipcub {
using namespace cub;

// hipCUB keeps names that CUB has since dropped.
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Min = ::cuda::minimum<>;
using Max = ::cuda::maximum<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
template <class T> using ConstantInputIterator = ::thrust::constant_iterator<T>;
template <class T> using CountingInputIterator = ::thrust::counting_iterator<T>;
template <class T, class Function, class Input>
using TransformInputIterator = ::thrust::transform_iterator<Function, Input, T, T>;
} // namespace hipcub
