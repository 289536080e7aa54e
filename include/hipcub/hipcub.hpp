// CUB under its HIP name.
#pragma once

#include <cub/cub.cuh>

#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HipcubDebug(error) (error)

namespace hipcub {
using namespace cub;
} // namespace hipcub
