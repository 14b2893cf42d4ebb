/* What gpu.cl and launch.c agree on. */
#pragma once

#include "box-blur/formulas.h"
#include "common/gpu/parameters.h"

#define LS_BOX_STRIPS_VARIANTS(X) X (box_strips, ANY, ANY)
#define LS_BOX_DOWN_VARIANTS(X)                                                                    \
  X (box_down, RGBA8, WORKING4) X (box_down, RGB8, WORKING3) X (box_down, ANY, ANY)
#define LS_BOX_ACROSS_VARIANTS(X)                                                                  \
  X (box_across, WORKING4, RGBA8) X (box_across, WORKING3, RGB8) X (box_across, ANY, ANY)

/* The pixels along a row that a thread takes at a time. */
#define LS_BOX_RUN 4

/* Along a row, shared memory has a line for each word of each channel: a place for each thread, and
 * one for the total so far. */
LS_INLINE int
ls_box_line (int threads)
{
  return (threads + 1) | 1;
}
