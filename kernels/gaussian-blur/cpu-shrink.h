/* Shrinking's sums down the columns, for opaque 8-bit samples. Floats hold these sums exactly, so
 * whole numbers give the same in any order: each cell's rows are read once, still interleaved, and
 * added to the four results that they reach. Cost for a sample: half a multiply for each result. */
#pragma once

#include "common/cpu/rows.h"
#include "gaussian-blur/formulas.h"

#define ls_shrinker_fits LS_CPU (ls_shrinker_fits)
#define ls_shrinker_read LS_CPU (ls_shrinker_read)

typedef struct
{
  LsInts *begun; /* three unfinished sums for each sample */
  float *sums;
  int cell; /* the next to be read */
} LsShrinker;

/* For this many columns of the image. */
LS_INLINE LsShrinker
ls_shrinker_lay_out (int columns, LsScratch *scratch)
{
  size_t samples = ls_round_up (4 * columns, LS_SHORT_LANES);

  return (LsShrinker){ ls_scratch_take (scratch, 3 * samples, 4),
                       ls_scratch_take (scratch, samples, 4) };
}

/* Whether it can sum these columns. */
bool ls_shrinker_fits (const LsWork *work, int x, int count);

/* Gives the sums of a span's columns for its row of results, as working values in all the image's
 * channels, wanted or not. Rows come in order from the tile's first. Returns false if a pixel was
 * not opaque. */
bool ls_shrinker_read (LsShrinker *shrinker, const LsWork *work, LsRect tile, LsSpan span,
                       float *values, int pitch);
