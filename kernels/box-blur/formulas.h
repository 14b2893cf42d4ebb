/* The box blur: the mean of 2 radius + 1 working values down each column, then along each row.
 *
 * A window slides by taking one value in and one out. Sums of floats would then depend on where
 * the sliding began, so values are cut into whole numbers, limbs, each so short that a window's sum
 * fits 32 bits. Most 8- and 16-bit work needs one limb.
 *
 * Floats that no limbs hold are only counted. A window with a NaN or an infinity gives NaN, and one
 * with a huge number is added up afresh.
 *
 * A tile of a large blur starts from the sums of strips of rows, which a pass before has made. */
#pragma once

#include "pixel.h"

#define LS_STRIP_SHIFT 5
#define LS_STRIP (1 << LS_STRIP_SHIFT)

/* A sum's words are up to three limbs, the highest first, and then the counts of odd floats. */
#define LS_WORDS 4
#define LS_ODD 3
#define LS_ONE_NAN 65536

typedef struct
{
  float scale; /* from a working value to the highest limb; a power of two */
  float share; /* from a sum's lowest limb to its mean */
} LsBoxUnits;

typedef struct
{
  LsWorking working;
  int radius;
  int strips; /* whether the second input holds them, with LS_WORDS channels for each */
  int limbs;
  int floats;   /* whether the image's samples are */
  float base;   /* from one limb to the next; a power of two that no limb passes */
  float weight; /* of each value in a window */
  LsBoxUnits units, alpha_units;
} LsBox;

/* Both passes, for the processor, which makes them one. */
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
    if (i == LS_ODD ? (box).floats : i < (box).limbs)

/* The settings with the units of one channel. */
LS_INLINE LsBox
ls_box_for (LsBox box, int channel)
{
  if (channel % 2 == 1 && channel == box.working.channels - 1)
    box.units = box.alpha_units;
  return box;
}

LS_INLINE LsSum
ls_box_cut (LsFloats value, LsBox box)
{
  LsSum sum = { 0 };
  LsFloats rest = value * box.units.scale;

  if (box.floats)
    {
      LsInts odd = ls_select_ints (ls_abs (value) < INFINITY, ls_ints (1), ls_ints (LS_ONE_NAN));

      sum.w[LS_ODD] = (LsWords) ls_select_ints (ls_abs (rest) < box.base, ls_ints (0), odd);
      rest = ls_select (ls_abs (rest) < box.base, rest, ls_floats (0));
    }
  LS_UNROLLED (i, 3)
    if (i < box.limbs)
      {
        LsInts limb = box.limbs == 1 ? ls_round (rest) : ls_truncate (rest);

        sum.w[i] = (LsWords) limb;
        rest = (rest - ls_to_floats (limb)) * box.base;
      }
  return sum;
}

/* The window's last value is given too: where that is the exact mean it is kept to the bit, so that
 * flat floats stay as they are. */
LS_INLINE LsFloats
ls_box_mean (LsSum sum, LsFloats last, LsBox box)
{
  LsFloats mean = ls_to_floats ((LsInts) sum.w[0]);

  LS_UNROLLED (i, 2)
    if (i + 1 < box.limbs)
      mean = mean * box.base + ls_to_floats ((LsInts) sum.w[i + 1]);
  mean = mean * box.units.share;
  if (!box.floats)
    return mean;

  LsSum cut = ls_box_cut (last, box);
  LsWords apart = { 0 };

  LS_UNROLLED (i, 3)
    if (i < box.limbs)
      apart |= sum.w[i] - cut.w[i] * (uint32_t) (2 * box.radius + 1);
  return ls_select (sum.w[LS_ODD] == 0, ls_select (apart == 0, last, mean),
                    ls_from_bits (ls_ints (0x7fc00000)));
}

/* For a select: whether a window with this count of odd floats must be added up afresh. */
LS_INLINE LsInts
ls_box_is_huge (LsWords odd)
{
  return odd - 1 < LS_ONE_NAN - 1;
}

/* Such a window, whose values are added in order. */
typedef struct
{
  LsFloats mean;
  LsInts any_bits, all_bits;
} LsAfresh;

LS_INLINE LsAfresh
ls_afresh_start (void)
{
  LsAfresh afresh = { ls_floats (0), ls_ints (0), ls_ints (-1) };

  return afresh;
}

LS_INLINE void
ls_afresh_add (LsAfresh *afresh, LsFloats value, LsBox box)
{
  afresh->mean += value * box.weight;
  afresh->any_bits |= ls_bits (value);
  afresh->all_bits &= ls_bits (value);
}

LS_INLINE LsFloats
ls_afresh_mean (LsAfresh afresh)
{
  return ls_select (afresh.any_bits == afresh.all_bits, ls_from_bits (afresh.all_bits),
                    afresh.mean);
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
#include "routine.h"

LS_DECLARE_ROUTINES (ls_box_strips);
LS_DECLARE_ROUTINES (ls_box_down);
LS_DECLARE_ROUTINES (ls_box_across);
LS_DECLARE_ROUTINES (ls_box_blur);

/* From the sum of a whole square to its mean. */
LS_INLINE float
ls_box_whole_share (int radius)
{
  return 1.0f / (float) ((2 * radius + 1) * (2 * radius + 1));
}
#endif
