/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "distance/formulas.h"

/* For a segment of a row: each thread's bid, each pixel's site, a list of half the pixels, and its
 * length. */
#define LS_SEGMENT_SHARED(pixels, threads) (12 * (threads) + 4 * (pixels) + 4 * ((pixels) / 2) + 8)
