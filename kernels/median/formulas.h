/* The median of a square, weighted by alpha: for each colour, the smallest sample at which the
 * votes of it and of all smaller ones reach half of the square's. With no votes the pixel stays.
 * Samples are only compared, so every method gives the same bits. */
#pragma once

#include "common/histogram/votes.h"

typedef struct
{
  int radius;
} LsMedian;

/* Keys are in the order of their samples. A NaN lies beyond the infinity of its sign. */
LS_INLINE LsWords
ls_median_key (LsInts sample, LsFormat format)
{
  return (LsWords) sample
         ^ (format.sample == LS_FLOAT ? (LsWords) (sample >> 31) | 0x80000000u
                                      : (LsWords) ls_ints (0));
}

LS_INLINE LsInts
ls_median_sample (LsWords key, LsFormat format)
{
  return (LsInts) (key
                   ^ (format.sample == LS_FLOAT ? (LsWords) ((LsInts) ~key >> 31) | 0x80000000u
                                                : (LsWords) ls_ints (0)));
}

/* The votes that the median has to reach. */
LS_INLINE uint32_t
ls_median_rank (uint32_t total)
{
  return total - total / 2;
}
