/* What the filters that keep a histogram of a square window have in common. Votes are whole
 * numbers, so a histogram is the same however it was slid into place. */
#pragma once

#include "common/pixel.h"

/* Bins are handled in groups of this many: the lanes of some vectors, or threads of a GPU. */
#define LS_GROUP 16

/* Float alpha counts in 16 bits. The largest window's votes then just fit 32 bits. */
LS_INLINE LsInts
ls_votes (LsPixel pixel, LsFormat format)
{
  if (!ls_has_alpha (format))
    return ls_ints (1);
  if (format.sample != LS_FLOAT)
    return ls_alpha_sample (pixel, format);
  return ls_round (ls_clip (ls_from_bits (ls_alpha_sample (pixel, format)), 1.0f) * 65535.0f);
}

/* Along one axis, the pixels of a picture that a window holds. */
typedef struct
{
  int first, last;
  int before, after; /* how often the first and the last are repeated beyond the picture */
} LsExtent;

LS_INLINE LsExtent
ls_extent (int centre, int radius, int size)
{
  LsExtent extent = { ls_max (centre - radius, 0), ls_min (centre + radius, size - 1),
                      ls_max (radius - centre, 0), ls_max (centre + radius - (size - 1), 0) };

  return extent;
}

/* How often the window holds one of them. */
LS_INLINE uint32_t
ls_repeats (LsExtent extent, int at)
{
  return 1 + (at == extent.first ? extent.before : 0) + (at == extent.last ? extent.after : 0);
}
