/* What lets one source be C, CUDA and OpenCL C. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LS_INLINE static inline __attribute__ ((always_inline))
#define LS_TABLE static const
#define LS_GLOBAL
#define LS_UNROLL _Pragma ("GCC unroll 32")
