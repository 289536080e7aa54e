#pragma once

#include <cuda/cuda_pipeline_primitives.h>
