/* The processor slides histograms over one channel of a tile at a time. */
#pragma once

#include "common/cpu/rows.h"
#include "common/cpu/shuffles.h"
#include "common/histogram/votes.h"

/* Columns whose bins are read before any is counted. A processor that does not guess past stores
 * would otherwise wait for each one's address before it read the next. */
#define LS_UNROLL_FACTOR 8

/* For a tile with its margins. A row has room for a vector, and for the rest of its last columns.
 */
LS_INLINE int
ls_tile_pitch (int width)
{
  return ls_pitch (width + LS_UNROLL_FACTOR, 4);
}

/* From a row of 8-bit samples, as ls_read_samples() gives it, to rows that lie area apart. */
LS_INLINE void
ls_split_bytes (uint8_t *bytes, size_t area, const int32_t *samples, int width, int colors)
{
  for (int c = 0; c < colors; c++)
    for (int x = 0; x < width; x += LS_LANES)
      ls_narrow (bytes + c * area + x, 1, ls_load (samples + c * ls_tile_pitch (width) + x));
}

/* The bins of LS_UNROLL_FACTOR columns, the first in the lowest byte. */
LS_INLINE uint64_t
ls_load_bins (const uint8_t *bins)
{
  uint64_t together;

  memcpy (&together, bins, sizeof together);
  return together;
}

/* Brings the alpha of a tile whose colours are then written one by one. */
LS_INLINE void
ls_keep_alpha (const LsPlane *out, const LsPlane *image, LsRect rect)
{
  LsFormat format = out->layout.format;

  for (int y = rect.y; ls_has_alpha (format) && y < rect.y + rect.height; y++)
    memcpy (ls_pixel_at (out, rect.x, y), ls_pixel_at (image, rect.x, y),
            (size_t) rect.width * ls_pixel_stride (format));
}
