/* The media work out a picture on a grid whose cells are a power of two pixels wide, and only draw
 * it at full size. Their lengths are in units, each the width of a line, and their noise is laid
 * out in units too. So a picture looks the same at any resolution. */
#pragma once

#include "common/flow/formulas.h"
#include "common/noise/lattice.h"

/* The start of every medium's settings. */
typedef struct
{
  LsStencil stencil;
  float unit;          /* in cells of the plane that is being made */
  float cell;          /* in units */
  float width, height; /* of the picture, in units */
  int seed;
} LsSheet;

/* In units from the picture's corner. */
typedef struct
{
  LsFloats x, y;
} LsPlace;

LS_INLINE LsPlace
ls_place_of (int x, int y, const LsSheet *sheet)
{
  LsPlace place = { (ls_to_floats (ls_columns (x)) + 0.5f) * sheet->cell,
                    ls_floats (((float) y + 0.5f) * sheet->cell) };

  return place;
}

/* Eases from 0 to 1 as the value does. */
LS_INLINE LsFloats
ls_ease (LsFloats value)
{
  value = ls_clip (value, 1.0f);
  return value * value * (3.0f - value * 2.0f);
}

/* Eases from 0 at one constant to 1 at another. */
#define ls_ramp(value, from, to) ls_ease (((value) - (from)) * (1.0f / ((to) - (from))))

LS_INLINE LsFloats
ls_within (LsFloats value, float limit)
{
  return ls_at_least (ls_at_most (value, limit), -limit);
}

LS_INLINE LsFloats
ls_luma (LsValues paint)
{
  return paint.c[0] * 0.3f + paint.c[1] * 0.57f + paint.c[2] * 0.13f;
}

LS_INLINE LsFloats
ls_peak (LsValues paint)
{
  return ls_max_floats (ls_max_floats (paint.c[0], paint.c[1]), paint.c[2]);
}

LS_INLINE LsFloats
ls_least (LsValues paint)
{
  return ls_min_floats (ls_min_floats (paint.c[0], paint.c[1]), paint.c[2]);
}

LS_INLINE LsPixel
ls_pixel_from (LsValues values)
{
  return ls_pixel_of (values.c[0], values.c[1], values.c[2], values.c[3]);
}

/* The cells of a coarser plane that hold the lanes' pixels. Since these lie side by side, a vector
 * needs only a shuffle, which is several times as fast as a gather. */
LS_INLINE LsValues
ls_cells_under (const LsWindow *window, int x, int y, int shift, int channels)
{
#ifdef LS_ISA
  const float *first =
      (const float *) window->samples + ((x >> shift) - window->rect.x)
      + ((y >> shift) - window->rect.y) * window->layout.format.channels * window->pitch;
  LsValues values = { 0 };

  LS_EACH_CHANNEL (c, channels)
    values.c[c] = ls_look_up (first + c * window->pitch, (ls_columns (x) >> shift) - (x >> shift));
  return values;
#else
  return ls_window_gather (window, x >> shift, y >> shift, channels);
#endif
}

/* Bilinear interpolation between two rows of two cells. */
LS_INLINE LsValues
ls_between (const LsValues corners[4], LsFloats across, LsFloats down, int channels)
{
  LsValues values = corners[0];

  LS_EACH_CHANNEL (c, channels)
    values.c[c] = ls_mix (ls_mix (corners[0].c[c], corners[1].c[c], across),
                          ls_mix (corners[2].c[c], corners[3].c[c], across), down);
  return values;
}

/* Bilinear interpolation of a plane that is coarser by the shift. It needs a margin of 1. */
LS_INLINE LsValues
ls_enlarged (const LsWindow *window, int x, int y, int shift, int channels)
{
  if (shift == 0)
    return ls_cells_under (window, x, y, 0, channels);

  int cell = 1 << shift, left = x - cell / 2, top = y - cell / 2;
  LsFloats scale = ls_from_bits (ls_ints ((127 - shift) << 23));
  LsFloats across = (ls_to_floats (ls_columns (left) & (cell - 1)) + 0.5f) * scale;
  LsFloats down = scale * ((float) (top & (cell - 1)) + 0.5f);
  LsValues corners[4];

  LS_UNROLLED (i, 4)
    corners[i] = ls_cells_under (window, left + i % 2 * cell, top + i / 2 * cell, shift, channels);
  return ls_between (corners, across, down, channels);
}

/* How fast each channel changes over a unit. It needs a margin of 1. */
LS_INLINE LsValues
ls_slopes_at (const LsWindow *window, int x, int y, const LsSheet *sheet)
{
  LsValues slopes = ls_window_values (window, x, y);
  LsValues left = ls_window_values (window, x - 1, y), right = ls_window_values (window, x + 1, y);
  LsValues above = ls_window_values (window, x, y - 1), below = ls_window_values (window, x, y + 1);

  LS_EACH_CHANNEL (c, window->layout.format.channels)
    {
      LsFloats across = right.c[c] - left.c[c], down = below.c[c] - above.c[c];

      slopes.c[c] = ls_sqrt (across * across + down * down + 1e-12f) * (sheet->unit * 0.5f);
    }
  return slopes;
}

/* Noise in -1..1 with this many bumps to a unit. Each layer of the medium has its own, on a lattice
 * at its own angle, so that no rows show. The slopes are along that lattice. */
LS_INLINE LsNoiseSample
ls_sheet_noise (LsPlace place, float frequency, int layer, const LsSheet *sheet)
{
  float cosine = frequency * (layer % 3 == 0 ? 0.94f : layer % 3 == 1 ? 0.64f : 0.42f);
  float sine = frequency * (layer % 3 == 0 ? 0.34f : layer % 3 == 1 ? 0.77f : 0.91f);

  return ls_value_noise (place.x * cosine + place.y * sine, place.y * cosine - place.x * sine,
                         (uint32_t) sheet->seed * 64u + (uint32_t) layer);
}

/* Octaves of that noise, which take a layer each. Mostly within -1..1. */
LS_INLINE LsFloats
ls_clouds (LsPlace place, float frequency, int octaves, int layer, const LsSheet *sheet)
{
  LsFloats sum = ls_floats (0);
  float weight = 1;

  LS_UNROLLED (i, 4)
    if (i < octaves)
      {
        sum = sum + ls_sheet_noise (place, frequency, layer + i, sheet).value * weight;
        frequency *= 2.7f;
        weight *= 0.45f;
      }
  return sum;
}
