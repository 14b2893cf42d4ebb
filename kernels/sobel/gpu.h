/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "sobel/formulas.h"

/* Only the general variant looks at the direction, the light and gray. */
#define LS_SOBEL_VARIANTS(X) X (sobel, RGBA8, RGBA8) X (sobel, RGB8, RGB8) X (sobel, ANY, ANY)
