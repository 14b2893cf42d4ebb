/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "oil-paint/formulas.h"

#define LS_OIL_PAINT_VARIANTS(X)                                                                   \
  X (oil_paint, RGBA8, RGBA8) X (oil_paint, RGB8, RGB8) X (oil_paint, ANY, ANY)

/* How many sums a bin's colour takes. Those of 8-bit samples fit a word, the others two. */
LS_INLINE int
ls_oil_terms (LsFormat format)
{
  return ls_colors (format) * (format.sample == LS_FLOAT ? 2 : 1);
}

LS_INLINE int
ls_oil_color_words (LsFormat format)
{
  return ls_oil_terms (format) * (format.sample == LS_U8 ? 1 : 2);
}
