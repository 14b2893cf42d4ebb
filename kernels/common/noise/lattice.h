/* Noise that is a function of the place and a seed alone, so that tiles and frames agree. */
#pragma once

#include "common/lanes.h"

#define LS_LATTICE_STEP_X 0x9e3779b1u
#define LS_LATTICE_STEP_Y 0x85ebca77u

/* Every bit of the result depends on every bit of the word. */
LS_INLINE LsWords
ls_scramble (LsWords word)
{
  word = (word ^ word >> 16) * 0x7feb352du;
  word = (word ^ word >> 15) * 0x846ca68bu;
  return word ^ word >> 16;
}

/* Uniform in -1..1, for words that lie whole lattice steps apart. */
LS_INLINE LsFloats
ls_lattice_value (LsWords word)
{
  return ls_to_floats ((LsInts) ((word ^ word >> 15) * 0x2c1b3c6du)) * 0x1p-31f;
}

LS_INLINE LsWords
ls_lattice_word (LsInts x, LsInts y, uint32_t seed)
{
  return (LsWords) x * LS_LATTICE_STEP_X + (LsWords) y * LS_LATTICE_STEP_Y + seed * 0x297a2d39u;
}

LS_INLINE LsInts
ls_floor (LsFloats value)
{
  LsInts whole = ls_truncate (value);

  return ls_select_ints (ls_to_floats (whole) > value, whole - 1, whole);
}

/* The value is in -1..1, and the slopes are its derivatives. */
typedef struct
{
  LsFloats value, slope_x, slope_y;
} LsNoiseSample;

/* Value noise: random at whole coordinates, and eased between them. */
LS_INLINE LsNoiseSample
ls_value_noise (LsFloats x, LsFloats y, uint32_t seed)
{
  LsInts column = ls_floor (x), row = ls_floor (y);
  LsFloats s = x - ls_to_floats (column), t = y - ls_to_floats (row);
  LsFloats across = s * s * (3.0f - s * 2.0f), down = t * t * (3.0f - t * 2.0f);
  LsWords word = ls_lattice_word (column, row, seed);
  LsFloats top = ls_lattice_value (word), bottom = ls_lattice_value (word + LS_LATTICE_STEP_Y);
  LsFloats top_rise = ls_lattice_value (word + LS_LATTICE_STEP_X) - top;
  LsFloats bottom_rise = ls_lattice_value (word + (LS_LATTICE_STEP_X + LS_LATTICE_STEP_Y)) - bottom;
  LsFloats upper = top + top_rise * across, fall = bottom + bottom_rise * across - upper;
  LsNoiseSample sample = { upper + fall * down,
                           (top_rise + (bottom_rise - top_rise) * down) * s * (6.0f - s * 6.0f),
                           fall * t * (6.0f - t * 6.0f) };

  return sample;
}
