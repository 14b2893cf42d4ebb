/* The box blur: the mean of 2 radius + 1 working values down each column, then along each row.
 *
 * A window slides by taking one value in and one out. Sums of floats would then depend on where
 * the sliding began, so values are cut into whole numbers, limbs, each so short that a window's sum
 * fits 32 bits. Most 8- and 16-bit work needs one limb.
 *
 * Floats that no limbs hold are only counted. A window with a NaN or an infinity gives NaN, and one
 * with a huge number is summed directly.
 *
 * A tile of a large blur starts from the sums of strips of rows, which a pass before has made. */
#pragma once

#include "common/pixel.h"

#define LS_STRIP_SHIFT 5
#define LS_STRIP (1 << LS_STRIP_SHIFT)

/* A sum's words are up to three limbs, the highest first, and then the counts of outliers. */
#define LS_WORDS 4
#define LS_OUTLIERS 3
#define LS_ONE_NAN 65536

/* Floats have three limbs, which hold them up to 2^17: the whole range of 16-bit data. */
#define LS_FLOAT_LIMBS 3
#define LS_FLOAT_RANGE_BITS 17

typedef struct
{
  float offset; /* larger than the values; its last place is the highest limb's unit */
  float scale;  /* from a sum's lowest limb to its mean */
} LsBoxUnits;

typedef struct
{
  LsWorking working;
  int radius;
  int strips; /* whether the second input holds them, with LS_WORDS channels for each */
  int limbs;
  int outliers;   /* whether there may be outliers to count */
  int shift;      /* see ls_box_rounding_shift(); 0 along the rows */
  float base;     /* from one limb to the next; a power of two that no limb passes */
  float per_base; /* its inverse */
  float weight;   /* of each value in a window */
  LsBoxUnits units, alpha_units;
} LsBox;

/* The settings of the pass across. The processor makes both means in that one. */
typedef struct
{
  LsBox down, across;
} LsBoxBlur;

typedef struct
{
  LsWords w[LS_WORDS];
} LsSum;

#define LS_EACH_WORD(i, box)                                                                       \
  LS_UNROLLED (i, LS_WORDS)                                                                        \
    if (i == LS_OUTLIERS ? (box).outliers : i < (box).limbs)

/* The settings with the units of one channel. */
LS_INLINE LsBox
ls_box_for (LsBox box, int channel)
{
  if (channel % 2 == 1 && channel == box.working.channels - 1)
    box.units = box.alpha_units;
  return box;
}

/* For a select: whether limbs hold a float. */
LS_INLINE LsInts
ls_box_holds (LsFloats value)
{
  return ls_abs (value) < (float) (1 << LS_FLOAT_RANGE_BITS);
}

/* Adding the offset rounds a value to the limb's unit, and leaves the limb in the low bits. */
LS_INLINE LsSum
ls_box_quantize (LsFloats value, LsBox box)
{
  LsSum sum = { 0 };
  LsFloats offset = ls_floats (box.units.offset);

  if (box.outliers)
    {
      LsInts outliers =
          ls_select_ints (ls_abs (value) < INFINITY, ls_ints (1), ls_ints (LS_ONE_NAN));

      sum.w[LS_OUTLIERS] = (LsWords) ls_select_ints (ls_box_holds (value), ls_ints (0), outliers);
      value = ls_select (ls_box_holds (value), value, ls_floats (0));
    }
  LS_UNROLLED (i, LS_FLOAT_LIMBS)
    if (i < box.limbs)
      {
        LsFloats rounded = value + offset;

        sum.w[i] = (LsWords) ls_bits (rounded) - (LsWords) ls_bits (offset);
        value -= rounded - offset;
        offset *= box.per_base;
      }
  return sum;
}

/* Between the passes, a lone limb's sum is not divided. It only drops enough bits to be a limb. */
LS_INLINE LsSum
ls_box_rounding_shift (LsSum sum, LsBox box)
{
  if (box.limbs == 1)
    sum.w[0] = (sum.w[0] + (1u << box.shift >> 1)) >> box.shift;
  return sum;
}

/* A mean that only roundings could have moved from the window's last value is that value, so that
 * flat floats stay as they are. */
LS_INLINE LsFloats
ls_box_mean (LsSum sum, LsFloats last, LsBox box)
{
  LsFloats mean = ls_to_floats ((LsInts) ls_box_rounding_shift (sum, box).w[0]);

  LS_UNROLLED (i, LS_FLOAT_LIMBS - 1)
    if (i + 1 < box.limbs)
      mean = mean * box.base + ls_to_floats ((LsInts) sum.w[i + 1]);
  mean = mean * box.units.scale;
  if (box.limbs < LS_FLOAT_LIMBS)
    return mean;

  float unit = box.units.scale * (float) (2 * box.radius + 1);

  mean = ls_select (ls_abs (mean - last) <= ls_abs (last) * 0x1p-21f + unit, last, mean);
  return box.outliers
             ? ls_select (sum.w[LS_OUTLIERS] == 0, mean, ls_from_bits (ls_ints (0x7fc00000)))
             : mean;
}

/* For a select: whether a window with this count of outliers must be summed directly. */
LS_INLINE LsInts
ls_box_is_huge (LsWords outliers)
{
  return outliers - 1 < LS_ONE_NAN - 1;
}

/* A window that is summed directly starts from 0, and takes its values in order. */
LS_INLINE LsFloats
ls_direct_add (LsFloats sum, LsFloats value, LsBox box)
{
  return sum + value * box.weight;
}

/* Keeps flat floats as ls_box_mean() does. Each addition may have moved the sum by a last place. */
LS_INLINE LsFloats
ls_direct_mean (LsFloats sum, LsFloats middle, LsBox box)
{
  uint32_t roundings = 2 * box.radius + 3;

  sum += sum * 0.0f; /* An infinity becomes a NaN. */

  LsWords apart = (LsWords) ls_bits (sum) - (LsWords) ls_bits (middle) + roundings;

  return ls_select (apart > 2 * roundings, sum, middle);
}

/* The first window of a tile is gathered from pieces. This is the one that starts at a row, and
 * ends before the row end. */
typedef struct
{
  int rows;     /* a strip's, or so many times the same row */
  int is_strip; /* it is row y >> LS_STRIP_SHIFT of the second input */
} LsPiece;

LS_INLINE LsPiece
ls_box_piece (int y, int end, int height, int strips)
{
  LsPiece piece = { y < 0 ? ls_min (end, 0) - y : y >= height ? end - y : 1, 0 };

  piece.is_strip = strips && y >= 0 && y % LS_STRIP == 0 && y + LS_STRIP <= ls_min (end, height);
  piece.rows = piece.is_strip ? LS_STRIP : piece.rows;
  return piece;
}

/* Where a word of a strip's sums lies. */
LS_INLINE LS_GLOBAL uint32_t *
ls_strip_word (const LsPlane *strips, int x, int strip, int channel, int word)
{
  return (LS_GLOBAL uint32_t *) (ls_pixel_at (strips, x, strip)
                                 + (size_t) (channel * LS_WORDS + word) * strips->layout.pitch);
}

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_box_strips);
LS_DECLARE_ROUTINES (ls_box_down);
LS_DECLARE_ROUTINES (ls_box_across);

/* From the sum of a whole square to its mean. */
LS_INLINE float
ls_box_square_scale (int radius)
{
  return 1.0f / (float) ((2 * radius + 1) * (2 * radius + 1));
}
#endif
