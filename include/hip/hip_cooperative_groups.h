#pragma once

#include <cuda/cooperative_groups.h>
