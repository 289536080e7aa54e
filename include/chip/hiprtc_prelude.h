// What a hipRTC program starts with.
#pragma once

#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>
