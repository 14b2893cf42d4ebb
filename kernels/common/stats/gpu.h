/* What gpu.cl and launch.c agree on. Shared memory holds the extremes, and then the 32-bit parts of
 * as many channels as the frame's depth says. */
#pragma once

#include "common/gpu/parameters.h"
#include "common/stats/formulas.h"

#define LS_STATS_VARIANTS(X) X (stats, RGBA8, ANY) X (stats, RGB8, ANY) X (stats, ANY, ANY)

#define LS_EXTREMES 8
