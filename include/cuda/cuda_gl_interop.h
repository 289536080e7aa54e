#pragma once

#include <cuda/cuda_runtime_api.h>
