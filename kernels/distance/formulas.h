/* The distance transform, in passes:
 *
 *   mask     one bit for each pixel, set for background; a word holds 32 rows of a column
 *   columns  adds to each word the rows of the nearest background above it and below it
 *   rows     for each pixel the least cost over all columns, each of which offers one site: its
 *            background pixel nearest to the row. That is the distance
 *
 * To fit the result to white, "peaks" first does the same for each row's largest distance alone,
 * and "largest" takes the maximum. So all that is held of the picture is 3 bits for a pixel.
 *
 * Costs are whole numbers, so the choice among equal sites never shows. In every metric, a site
 * that is as good as one to its left stays so further right. */
#pragma once

#include "common/pixel.h"

enum
{
  LS_EUCLIDEAN,
  LS_CHAMFER,
  LS_MANHATTAN,
  LS_CHEBYSHEV,
};

#define LS_WORD_SHIFT 5
#define LS_WORD_ROWS (1 << LS_WORD_SHIFT)

/* A chamfer's steps. Their ratio is within 4e-10 of the root of 2. */
#define LS_STRAIGHT 33461
#define LS_DIAGONAL 47321

typedef struct
{
  int metric;
  int width, height;  /* of the picture */
  int bordered;       /* what lies beyond it is background */
  int farthest;       /* no gap is longer, and a column with no background has this one */
  uint32_t threshold; /* for brightness times alpha */
  int fit;
} LsDistance;

LS_INLINE LsInts
ls_background_bit (LsPixel pixel, LsFormat format, LsDistance settings)
{
  LsWords strength = (LsWords) ls_stored_brightness (pixel, format, 0);

  if (ls_has_alpha (format))
    {
      LsFormat plain = { format.sample, 1, 0 };

      strength *= (LsWords) ls_brightness_sample (ls_alpha_sample (pixel, format), plain, 0);
    }
  return ls_select_ints (strength > settings.threshold, ls_ints (0), ls_ints (1));
}

/* For a word whose highest set bit has a 0 below it, so that rounding cannot carry. */
LS_INLINE LsInts
ls_top_bit (LsWords word)
{
  return (ls_bits (ls_to_floats ((LsInts) word)) >> 23 & 255) - 127;
}

/* The row of a word's last background pixel, or else the one given. top is the word's first row. */
LS_INLINE LsInts
ls_last_background (LsWords word, int top, LsInts otherwise)
{
  LsInts bit = ls_select_ints ((LsInts) word < 0, ls_ints (31), ls_top_bit (word & ~(word >> 1)));

  return ls_select_ints (word != 0, bit + top, otherwise);
}

LS_INLINE LsInts
ls_first_background (LsWords word, int top, LsInts otherwise)
{
  return ls_select_ints (word != 0, ls_top_bit (word & (0 - word)) + top, otherwise);
}

/* The rows that stand for the background beyond the picture's top and bottom. */
LS_INLINE int
ls_row_above_all (LsDistance settings)
{
  return settings.bordered ? -1 : -settings.farthest;
}

LS_INLINE int
ls_row_below_all (LsDistance settings)
{
  return settings.height + (settings.bordered ? 0 : settings.farthest);
}

/* The channels of the columns' plane. */
enum
{
  LS_WORD,
  LS_ABOVE,
  LS_BELOW,
};

/* How far a column's site is from row y. */
LS_INLINE LsInts
ls_gap (LsPixel column, int y, LsDistance settings)
{
  int bit = y % LS_WORD_ROWS;
  LsWords word = (LsWords) column.c[LS_WORD];
  LsInts above = ls_last_background (word & ((1u << bit) - 1), y - bit, column.c[LS_ABOVE]);
  LsInts below = ls_first_background (word >> bit, y, column.c[LS_BELOW]);

  /* Unsigned, since lanes past a row's end hold anything. */
  LsInts up = (LsInts) ((uint32_t) y - (LsWords) above);
  LsInts down = (LsInts) ((LsWords) below - (uint32_t) y);

  return ls_min_ints (ls_min_ints (up, down), ls_ints (settings.farthest));
}

/* Vectors are used only where 32 bits are enough. */
#define LS_MAX_VECTOR_GAP 32703
#ifdef LS_ISA
typedef LsInts LsCosts;
#define ls_costs_to_floats ls_to_floats
#else
typedef int64_t LsCosts;
#define ls_costs_to_floats(costs) ((float) (costs))
#endif

LS_INLINE LsCosts
ls_cost (LsInts offset, LsInts gap, int metric)
{
  if (metric == LS_EUCLIDEAN)
    return (LsCosts) offset * offset + (LsCosts) gap * gap;

  LsInts across = ls_max_ints (offset, -offset);

  if (metric == LS_CHAMFER)
    return (LsCosts) (across + gap) * (LS_DIAGONAL - LS_STRAIGHT)
           + (LsCosts) ls_max_ints (across, gap) * (2 * LS_STRAIGHT - LS_DIAGONAL);
  return metric == LS_MANHATTAN ? across + gap : ls_max_ints (across, gap);
}

LS_INLINE LsFloats
ls_distance_of (LsCosts cost, int metric)
{
  LsFloats value = ls_costs_to_floats (cost);

  if (metric != LS_CHAMFER)
    return metric == LS_EUCLIDEAN ? ls_sqrt (value) : value;

  /* Whole steps are taken out first, so that a straight line's length is exact. */
  LsInts steps = ls_truncate (value * (1.0f / LS_STRAIGHT));
  LsCosts rest = cost - (LsCosts) steps * LS_STRAIGHT;

  return ls_to_floats (steps) + ls_divide (ls_costs_to_floats (rest), ls_floats (LS_STRAIGHT));
}

/* A distance that is not 0 is at least 1. */
LS_INLINE LsPixel
ls_distance_pixel (LsFloats distance, float largest, LsFormat format, LsDistance settings)
{
  LsPixel pixel;

  if (settings.fit)
    distance = ls_divide (distance, ls_floats (largest < 1 ? 1 : largest)) * ls_full (format);
  LS_UNROLLED (c, 4)
    pixel.c[c] =
        ls_value_sample (c < ls_colors (format) ? distance : ls_floats (ls_full (format)), format);
  return pixel;
}

/* The one value of the plane that "largest" makes. */
LS_INLINE float
ls_read_largest (const LsPlane *plane, LsDistance settings)
{
  return settings.fit ? *(LS_GLOBAL const float *) ls_pixel_at (plane, 0, 0) : 0;
}

#ifndef LS_ISA

/* A border adds a site on the row itself at each end. */
LS_INLINE int
ls_read_gap (const LsPlane *columns, int x, int y, LsDistance settings)
{
  LsPlane plane = *columns;

  if (x < 0 || x >= settings.width)
    return 0;
  plane.layout.format.sample = LS_WORKING;
  plane.layout.format.channels = 3;
  return ls_gap (ls_load_pixel (&plane, x, y >> LS_WORD_SHIFT), y, settings);
}

LS_INLINE void
ls_make_word (const LsPlane *image, const LsPlane *mask, int x, int y, LsDistance settings)
{
  int top = y * LS_WORD_ROWS;
  uint32_t word = 0;

  for (int bit = 0; bit < ls_min (LS_WORD_ROWS, settings.height - top); bit++)
    word |= (uint32_t) ls_background_bit (ls_load_pixel (image, x, top + bit), image->layout.format,
                                          settings)
            << bit;
  *(LS_GLOBAL uint32_t *) ls_pixel_at (mask, x, y) = word;
}

/* Down one column of words and up again, writing the rows of the tile. */
LS_INLINE void
ls_scan_column (const LsPlane *mask, const LsPlane *columns, int x, LsRect tile,
                LsDistance settings)
{
  int pitch = columns->layout.pitch / 4, end = tile.y + tile.height;
  int above = ls_row_above_all (settings), below = ls_row_below_all (settings);

  for (int y = 0; y < end; y++)
    {
      uint32_t word = *(LS_GLOBAL const uint32_t *) ls_pixel_at (mask, x, y);

      if (y >= tile.y)
        {
          LS_GLOBAL int *out = (LS_GLOBAL int *) ls_pixel_at (columns, x, y);

          out[LS_WORD * pitch] = (int) word;
          out[LS_ABOVE * pitch] = above;
        }
      above = ls_last_background (word, y * LS_WORD_ROWS, above);
    }
  for (int y = mask->layout.height - 1; y >= tile.y; y--)
    {
      if (y < end)
        ((LS_GLOBAL int *) ls_pixel_at (columns, x, y))[LS_BELOW * pitch] = below;
      below = ls_first_background (*(LS_GLOBAL const uint32_t *) ls_pixel_at (mask, x, y),
                                   y * LS_WORD_ROWS, below);
    }
}

#endif

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_distance_mask);
LS_DECLARE_ROUTINES (ls_distance_columns);
LS_DECLARE_ROUTINES (ls_distance_peaks);
LS_DECLARE_ROUTINES (ls_distance_largest);
LS_DECLARE_ROUTINES (ls_distance_rows);
#endif
