// ROCTX: marks and ranges in CHIP_TRACE's timeline.
#pragma once

#include <stdint.h>

typedef uint64_t roctx_range_id_t;

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
void roctxMarkA(const char *message);
int roctxRangePushA(const char *message);
int roctxRangePop(void);
roctx_range_id_t roctxRangeStartA(const char *message);
void roctxRangeStop(roctx_range_id_t range);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#define roctxMark roctxMarkA
#define roctxRangePush roctxRangePushA
#define roctxRangeStart roctxRangeStartA
