/* Hatching: patches of parallel strokes that lie along the forms. */
#pragma once

#include "common/media/lines.h"

/* The slant is a unit vector along the hatching, on a grid that is coarser than the study's by this
 * shift. */
#define LS_SLANT_SHIFT 3

/* In units: a patch's side, how far its outline strays, and how far apart its strokes lie. */
#define LS_PATCH_SIDE 40.0f
#define LS_PATCH_WARP 9.0f
#define LS_STROKE_SPACING 1.9f

typedef struct
{
  LsStencil stencil;
  float calm_x, calm_y; /* the slant where no form guides it, at twice its angle */
} LsSlant;

/* To be blurred into the slant: the flow at twice its angle, as far as the lines bear it out. */
LS_INLINE LsPixel
ls_pencil_vote (const LsWindow *in, int x, int y, const LsSlant *slant)
{
  LsValues flow = ls_cells_under (&in[1], x, y, 1, 3);
  LsFloats u = flow.c[LS_FLOW_X], v = flow.c[LS_FLOW_Y];
  LsFloats weight = ls_window_values (in, x, y).c[LS_CROWDING] * flow.c[LS_FLOW_ANISOTROPY];

  return ls_pixel_of ((u * u - v * v) * weight, u * v * weight * 2.0f, ls_floats (0),
                      ls_floats (0));
}

LS_INLINE LsPixel
ls_pencil_slant (const LsWindow *in, int x, int y, const LsSlant *slant)
{
  LsValues votes = ls_window_values (in, x, y);
  LsFloats sway =
      ls_ramp (ls_sqrt (votes.c[0] * votes.c[0] + votes.c[1] * votes.c[1] + 1e-12f), 0.03f, 0.2f);
  LsFloats twice_x = ls_mix (ls_floats (slant->calm_x * 0.1f), votes.c[0], sway);
  LsFloats twice_y = ls_mix (ls_floats (slant->calm_y * 0.1f), votes.c[1], sway);
  LsFloats length = ls_sqrt (twice_x * twice_x + twice_y * twice_y + 1e-20f);
  LsFloats u = ls_select (twice_x > 0.0f, length + twice_x, twice_y);
  LsFloats v = ls_select (twice_x > 0.0f, twice_y, length - twice_x);
  LsFloats scale = ls_divide (ls_floats (1), ls_sqrt (u * u + v * v));

  return ls_pixel_of (u * scale, v * scale, ls_floats (0), ls_floats (0));
}

/* Hatching is laid in square patches, each at the slant of its middle. Four layers of them, half a
 * patch apart, cover the sheet evenly. */
typedef struct
{
  LsFloats x, y;             /* from the middle, in units */
  LsFloats along_x, along_y; /* the slant */
  LsFloats fade;             /* from 1 in the middle to 0 at the sides */
  LsWords word;              /* random */
} LsPatch;

/* The patch of one layer that holds a place. Looking it up at a warped place keeps the patches from
 * showing as a checkerboard. */
LS_INLINE LsPatch
ls_patch_at (const LsWindow *slant, LsPlace place, LsPlace warped, int layer, const LsSheet *sheet)
{
  int shift = sheet->stencil.shifts[3];
  float start_x = (float) (layer % 2) * 0.5f, start_y = layer < 2 ? 0.0f : 0.5f;
  LsFloats s = warped.x * (1.0f / LS_PATCH_SIDE) + start_x,
           t = warped.y * (1.0f / LS_PATCH_SIDE) + start_y;
  LsInts column = ls_floor (s), row = ls_floor (t);
  LsFloats middle_x = (ls_to_floats (column) + (0.5f - start_x)) * LS_PATCH_SIDE;
  LsFloats middle_y = (ls_to_floats (row) + (0.5f - start_y)) * LS_PATCH_SIDE;
  LsValues along = ls_window_gather (slant, ls_truncate (middle_x * sheet->unit) >> shift,
                                     ls_truncate (middle_y * sheet->unit) >> shift, 2);

  s = s - ls_to_floats (column);
  t = t - ls_to_floats (row);

  LsPatch patch = { place.x - middle_x,
                    place.y - middle_y,
                    along.c[0],
                    along.c[1],
                    s * (1.0f - s) * t * (1.0f - t) * 16.0f,
                    ls_scramble (ls_lattice_word (
                        column, row, (uint32_t) sheet->seed * 4u + (uint32_t) layer)) };

  return patch;
}

/* From 0 to 1, from one byte of a random word. */
LS_INLINE LsFloats
ls_random_byte (LsWords word, int byte)
{
  return ls_to_floats ((LsInts) (word >> 8 * byte & 255u)) * (1.0f / 255);
}

/* What the strokes of one patch leave at a place; about 0.2 on average. Each stroke has its own
 * place, pressure and length, and a rank: the demand from which on it is drawn. */
LS_INLINE LsFloats
ls_hatch (LsPatch patch, float turn, LsFloats demand, LsFloats reach, LsFloats fineness)
{
  LsFloats skew = ls_random_byte (patch.word, 0) * 0.26f + (turn - 0.13f);
  LsFloats u = patch.x * patch.along_x + patch.y * patch.along_y;
  LsFloats v = patch.y * patch.along_x - patch.x * patch.along_y;
  LsFloats bow = (ls_random_byte (patch.word, 1) - 0.5f) * 0.012f;
  LsFloats across =
      (v + (skew + bow * u) * u) * ((1.0f - turn * turn * 0.3f) * (1.0f / LS_STROKE_SPACING))
      + 64.0f;
  LsInts stroke = ls_truncate (across);
  LsWords word = ls_scramble (patch.word + (LsWords) stroke);
  LsFloats off = across - ls_to_floats (stroke) - 0.5f + (ls_random_byte (word, 0) - 0.5f) * 0.4f;
  LsFloats taper = ls_clip ((patch.fade * reach - ls_random_byte (word, 1) * 0.45f) * 3.0f, 1.0f);
  LsFloats drawn = ls_clip ((demand - ls_random_byte (word, 2)) * 3.0f, 1.0f);
  LsFloats pressure = ls_random_byte (word, 3);

  return ls_at_least (1.0f - ls_abs (off) * fineness, 0.0f) * fineness * 0.3f * taper * drawn
         * (pressure * pressure * pressure * 1.8f + 0.45f);
}

/* What the strokes along the forms leave at a place, and those across them. Each is about 1 on
 * average where all its strokes are drawn. */
typedef struct
{
  LsFloats along, across;
} LsHatching;

/* The shade and the reach run from 0 to 1. */
LS_INLINE LsHatching
ls_hatching_at (const LsWindow *slant, LsPlace place, LsFloats shade, LsFloats reach,
                const LsSheet *sheet)
{
  LsPlace warped = { place.x + ls_sheet_noise (place, 0.03f, 2, sheet).value * LS_PATCH_WARP,
                     place.y + ls_sheet_noise (place, 0.03f, 3, sheet).value * LS_PATCH_WARP };
  /* Strokes that would be finer than the pixels are drawn wider and fainter. */
  LsFloats fineness =
      ls_divide (ls_floats (LS_STROKE_SPACING),
                 ls_at_least (ls_floats (sheet->cell * 0.9f), LS_STROKE_SPACING * 0.3f));
  LsHatching hatching = { ls_floats (0), ls_floats (0) };
  LsFloats layers = ls_floats (0), crossing = shade * 2.6f - 0.75f;

  for (int layer = 0; layer < 4; layer++)
    {
      LsPatch patch = ls_patch_at (slant, place, warped, layer, sheet);

      hatching.along =
          hatching.along + ls_hatch (patch, 0.0f, shade * 5.0f + 0.15f, reach, fineness);
      patch.word = ls_scramble (patch.word);
      if (ls_any_unlikely (crossing > 0.0f))
        hatching.across = hatching.across + ls_hatch (patch, 0.55f, crossing, reach, fineness);
      /* This is the mean of its strokes' tapers. */
      layers = layers + ls_ramp (patch.fade, 0.025f, 0.755f);
    }

  LsFloats scale = ls_divide (ls_floats (3.1f), layers);

  hatching.along = hatching.along * scale;
  hatching.across = hatching.across * scale;
  return hatching;
}
