#pragma once

#include <cuda/cuda.h>
#include <cuda/nvToolsExt.h>
