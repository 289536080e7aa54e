#pragma once

#include <cuda/cuda_runtime.h>
