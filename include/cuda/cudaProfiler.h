#pragma once

#include <cuda/cuda.h>
