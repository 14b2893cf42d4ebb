/* The three passes that a Gaussian blur is built from. Each works down the columns and along the
 * rows, and every device adds its terms in the order given here.
 *
 * smooth:   a symmetric FIR on working values, which may keep only every 2nd or 4th result;
 *           columns first
 * enlarge:  a cubic B-spline from a coarse grid to one 2 or 4 times as fine; rows first
 * bytes:    the FIR in 16-bit fixed point, for 8-bit samples that need no conversion;
 *           columns first */
#pragma once

#include "pixel.h"

#define LS_MAX_PAIRS 21
#define LS_MAX_TAPS (2 * LS_MAX_PAIRS)
#define LS_MAX_SHIFT 2
/* Cell j of a grid m times as coarse covers the 4m pixels from (j - LS_GRID_PAD) m. The first and
 * last cells then see only the edge pixel, so the grid's edge repeats as the picture's does. */
#define LS_GRID_PAD 4

/* Result j is the sum over the pairs k, from 0 up, of
 *   weights[k] * (in[(j << shift) + first + k] + in[(j << shift) + last - k]).
 * With an odd number of taps, the last pair is the centre twice. */
typedef struct
{
  int shift, first, last;
  float weights[LS_MAX_PAIRS];
} LsTaps;

typedef struct
{
  LsWorking working;
  /* Keep a flat area as it is to the last bit. Rounding to integers does that for nothing; float
   * images ask for it. */
  int steady;
  LsTaps across, down;
} LsSmooth;

/* Result i is the sum over k, from 0 up, of weights[i % m][k] * in[i / m + 1 + k], m = 1 << shift.
 * With shift 0 it is in[i]. */
typedef struct
{
  int shift;
  float weights[1 << LS_MAX_SHIFT][4];
} LsSpline;

typedef struct
{
  LsWorking working;
  int steady;
  LsSpline across, down;
} LsEnlarge;

/* Samples are held times LS_BYTE_SCALE, and the weights of the pairs, outermost first and the
 * centre last, add up to 32768. Each term is weight * (a + b) >> 16. */
#define LS_BYTE_SCALE 128

typedef struct
{
  int radius;
  int weights[LS_MAX_PAIRS];
} LsByteTaps;

typedef struct
{
  LsByteTaps across, down;
} LsSmoothBytes;

LS_INLINE int
ls_count_taps (const LsTaps *taps)
{
  return taps->last - taps->first + 1;
}

LS_INLINE int
ls_pairs (int first, int last)
{
  return (last - first) / 2 + 1;
}

/* A sum starts as its first term, which is the same as 0 plus that term but for the sign of a
 * zero. */
LS_INLINE LsFloats
ls_pair_term (float weight, LsFloats a, LsFloats b)
{
  return (a + b) * weight;
}

/* centre is the first tap of the last pair. A steady sum that is within its own rounding errors of
 * that tap becomes it. */
LS_INLINE LsFloats
ls_finish_sum (LsFloats sum, LsFloats centre, int steady)
{
  return steady ? ls_select (ls_abs (sum - centre) < ls_abs (centre) * 0x1p-20f, centre, sum) : sum;
}

LS_INLINE LsFloats
ls_spline (float w0, float w1, float w2, float w3, LsFloats a, LsFloats b, LsFloats c, LsFloats d,
           int steady)
{
  if (steady)
    return b + ((a - b) * w0 + (c - b) * w2 + (d - b) * w3);
  return (a * w0 + b * w1) + (c * w2 + d * w3);
}

/* What a sum of bytes starts from: half a unit for each term that is cut short, and for the last
 * sum half a sample, to round. */
LS_INLINE int
ls_byte_bias (int radius, int last)
{
  return (radius + 1) / 2 + (last ? LS_BYTE_SCALE / 2 : 0);
}

#ifndef LS_GPU
#include "routine.h"

LS_DECLARE_ROUTINES (ls_smooth);
LS_DECLARE_ROUTINES (ls_enlarge);
LS_DECLARE_ROUTINES (ls_smooth_bytes);
#endif
