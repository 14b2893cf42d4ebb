/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "noise/formulas.h"

#define LS_NOISE_VARIANTS(X) X (noise, RGBA8, RGBA8) X (noise, RGB8, RGB8) X (noise, ANY, ANY)
