/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "gaussian-blur/formulas.h"

/* Only the general variants know gray and the exact curves of light. */
#define LS_SMOOTH_VARIANTS(X)                                                                      \
  X (smooth, RGBA8, WORKING4)                                                                      \
  X (smooth, RGB8, WORKING3)                                                                       \
  X (smooth, ANY, ANY)
#define LS_SMOOTH_BYTES_VARIANTS(X) X (smooth_bytes, RGB8, RGB8) X (smooth_bytes, ANY, ANY)
#define LS_SMOOTH_MIXED_VARIANTS(X) X (smooth_mixed, ANY, ANY)
#define LS_ENLARGE_VARIANTS(X)                                                                     \
  X (enlarge, WORKING4, RGBA8) X (enlarge, WORKING3, RGB8) X (enlarge, ANY, ANY)

/* A FIR's shared memory starts with the weights across and down, each in this many words. Then
 * come its cells: a ring of rows, and LS_RUN rows that have been smoothed downwards. */
#define LS_WEIGHT_WORDS 32
/* The results that a thread sums at once. */
#define LS_RUN 4

/* The words that hold a pixel: a float for each channel, or two fixed-point samples in each. */
LS_INLINE int
ls_cell_words (int channels, int bytes)
{
  return bytes ? (channels + 1) / 2 : channels;
}
