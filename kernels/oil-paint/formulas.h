/* Oil paint: each pixel of the square window votes, with its alpha as weight, for a bin of
 * brightness. The result is the weighted mean colour of the fullest bin, the darker one on a tie.
 * All of it is integer arithmetic, so the order of the sums cannot matter. */
#pragma once

#include "common/histogram/votes.h"

typedef struct
{
  int radius;
  int levels;
} LsOilPaint;

/* From 8-bit encoded samples at every depth, so that the precision does not change the painting. */
LS_INLINE LsInts
ls_oil_bin (LsPixel pixel, LsFormat format, int levels)
{
  if (ls_brightness_format (format).sample == LS_U16)
    {
      LS_EACH_CHANNEL (c, ls_colors (format))
        pixel.c[c] = (ls_brightness_sample (pixel.c[c], format, 0) * 255 + 32895) >> 16;
    }
  format.sample = LS_U8;
  format.linear = 0;
  return ls_multiply_small (ls_brightness (pixel, format), levels) >> 8;
}

#define LS_OIL_MAX_FLOAT 16777215.0f

/* A float sample is summed as two signed integers, worth 2^-7 and 2^-38, since a running float
 * sum would depend on where it started. That holds it to +-2^24; a NaN counts as 0. */
LS_INLINE void
ls_oil_split (LsInts sample, LsInts *high, LsInts *low)
{
  LsFloats value = ls_from_bits (sample);

  value = ls_select (ls_abs (value) <= INFINITY, value, ls_floats (0));
  value = ls_at_most (ls_at_least (value, -LS_OIL_MAX_FLOAT), LS_OIL_MAX_FLOAT) * 128.0f;
  *high = ls_truncate (value);
  *low = ls_truncate ((value - ls_to_floats (*high)) * 2147483648.0f);
}

/* A float beyond that is not painted over, since no mean could reach it. */
LS_INLINE LsInts
ls_oil_keep_huge (LsInts sample, LsInts mean)
{
  return ls_select_ints (ls_abs (ls_from_bits (sample)) > LS_OIL_MAX_FLOAT, sample, mean);
}

#ifndef LS_GPU
#include "common/routine.h"

LS_INLINE float
ls_oil_float_mean (int64_t high, int64_t low, uint32_t votes)
{
  return (float) (((double) high + (double) low * 0x1p-31) / (votes * 128.0));
}

LS_DECLARE_ROUTINES (ls_oil_paint);
#endif
