#pragma once

#include <cuda/nvToolsExt.h>
