#pragma once

#include <cuda/driver_types.h>
