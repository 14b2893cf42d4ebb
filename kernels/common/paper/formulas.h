/* The paper that the media lie on, and how pigment darkens it. */
#pragma once

#include "common/media/grid.h"

/* The first of the layers of noise that paper takes. */
#define LS_PAPER_LAYER 56

typedef struct
{
  LsFloats height; /* mostly within -1..1 */
  LsFloats light;  /* the same, for how far the surface faces a light from one side */
} LsTooth;

/* Octaves of bumps, down to the size of the pixels. There they fade, as they would if the sheet
 * were scaled down. */
LS_INLINE LsTooth
ls_paper_tooth (LsPlace place, float frequency, const LsSheet *sheet)
{
  LsTooth tooth = { ls_floats (0), ls_floats (0) };
  float strength = 0.85f;

  for (int i = 0; i < 4 && frequency * sheet->cell < 1.2f; i++)
    {
      LsNoiseSample bumps = ls_sheet_noise (place, frequency, LS_PAPER_LAYER + i, sheet);
      LsFloats weight =
          ls_at_most (ls_floats ((1.2f - frequency * sheet->cell) * 1.4f), 1.0f) * strength;

      tooth.height = tooth.height + bumps.value * weight;
      tooth.light = tooth.light + (bumps.slope_x + bumps.slope_y) * weight * 0.4f;
      frequency *= 2.1f;
      strength *= 0.8f;
    }
  return tooth;
}

/* One channel of the bare paper, which goes from smooth and white to rough and cream. */
LS_INLINE LsFloats
ls_paper_color (LsFloats light, float roughness, int channel)
{
  float cream = channel == 0 ? 0.03f : channel == 1 ? 0.043f : 0.085f;

  return 1.0f + (light - cream) * roughness;
}

/* How far a place is within a bare border of this width, in units; negative on the border. */
LS_INLINE LsFloats
ls_within_border (LsPlace place, float border, const LsSheet *sheet)
{
  return ls_min_floats (ls_min_floats (place.x, sheet->width - place.x),
                        ls_min_floats (place.y, sheet->height - place.y))
         - border;
}

/* Densities add up where pigments overlap. This pair of curves is close to the logarithm and the
 * exponential of Beer's law. */
LS_INLINE LsFloats
ls_density_of (LsFloats value)
{
  return ls_divide (ls_floats (1), ls_sqrt (ls_at_least (value, 0.004f))) - 1.0f;
}

LS_INLINE LsFloats
ls_value_under (LsFloats density)
{
  LsFloats root = ls_at_least (density, 0.0f) + 1.0f;

  return ls_divide (ls_floats (1), root * root);
}

/* Puts the finished paint in the pixel. No pigment is brighter than paper or darker than black, so
 * a share of what a float has beyond those is added to it. */
LS_INLINE LsPixel
ls_paper_onto (LsPixel pixel, LsValues paint, LsFloats share, LsFormat format)
{
  if (ls_colors (format) == 1)
    paint.c[0] = ls_luma (paint);
  if (format.sample == LS_FLOAT)
    {
      LsValues own = ls_paint_of (pixel, format);

      LS_UNROLLED (c, 3)
        paint.c[c] = ls_clip (paint.c[c], 1.0f) + (own.c[c] - ls_clip (own.c[c], 1.0f)) * share;
    }
  return ls_paint_onto (pixel, paint, format);
}
