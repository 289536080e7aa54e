#pragma once

#include <hip/hip_runtime.h>

#include <cuda/cooperative_groups.h>
