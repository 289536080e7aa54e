// IEEE half-precision numbers, which both dialects spell alike.
#pragma once

#include <cuda/cuda_fp16.h>
