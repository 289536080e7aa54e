#pragma once

#include <cuda/driver_types.h>
#include <cuda/nvToolsExt.h>
