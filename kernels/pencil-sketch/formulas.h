/* A pencil sketch. The grid says how dark the outlines and the shading are. At full size, the
 * shading is broken into strokes: patches of hatching along the forms, and more across those in the
 * shadows. The lead catches on the paper's tooth. */
#pragma once

#include "common/paper/formulas.h"
#include "pencil-sketch/hatching.h"

typedef struct
{
  LsSheet sheet;
  float gain, shading, hatching, color, paper;
  float border; /* in units */
} LsPencil;

/* The channels of the layout. */
enum
{
  LS_PENCIL_OUTLINE,  /* a density */
  LS_PENCIL_SHADE,    /* from 0 for bare paper to 1 for black */
  LS_PENCIL_HATCHING, /* the share of the shade that is broken into strokes */
  LS_PENCIL_REACH,    /* from 1 to 0 as the strokes give out towards the border */
};

/* From the lines, the study and the flow. */
LS_INLINE LsPixel
ls_pencil_plan (const LsWindow *in, int x, int y, const LsPencil *pencil)
{
  const LsSheet *sheet = &pencil->sheet;
  LsPlace place = ls_place_of (x, y, sheet);
  LsValues lines = ls_window_values (in, x, y), study = ls_window_values (&in[1], x, y);
  LsFloats care = study.c[LS_CARE], neglect = ls_at_least (-care, 0.0f);
  LsFloats line = lines.c[LS_RIDGE] * (care * 0.35f + 1.0f) * pencil->gain;
  LsFloats dark = ls_clip ((0.9f - lines.c[LS_TONE]) * (1.0f / 0.86f), 1.0f);
  LsFloats shade =
      dark * (dark * 0.72f + 0.3f) * (1.0f - neglect * 0.55f) * (pencil->shading * 1.8f);
  LsFloats outline = ls_at_least (line - 0.03f, 0.0f) * 6.5f;
  LsFloats reach = ls_floats (1);

  /* Light lines are lifted out of the shading, as with an eraser. */
  shade = shade * (1.0f - ls_clip (line * -2.5f - 0.04f, 0.5f));
  if (pencil->border > 0)
    {
      LsFloats width =
          (ls_clouds (place, 0.05f, 2, 0, sheet) * 0.9f + 2.2f) * pencil->border + 0.01f;

      reach =
          ls_clip (ls_divide (ls_within_border (place, pencil->border * 0.4f, sheet), width), 1.0f);
    }

  /* Strokes would spoil small features, such as eyes. */
  LsFloats busy = ls_ramp (ls_enlarged (&in[2], x, y, 1, 4).c[LS_FLOW_DETAIL], 0.03f, 0.16f);

  return ls_pixel_of (ls_divide (outline, outline * 0.3f + 1.0f) * reach, ls_at_most (shade, 1.0f),
                      (1.0f - busy * 0.55f - ls_at_least (care, 0.0f) * 0.15f) * pencil->hatching,
                      reach);
}

/* The shading's density in each channel, when it is done in the study's color. None is 0. */
LS_INLINE LsValues
ls_colored_densities (LsValues paint, LsFloats shade, const LsPencil *pencil)
{
  LsFloats luma = ls_luma (paint);
  LsFloats value = 1.0f - shade * 0.88f
                   - (1.0f - luma) * (1.0f - shade) * (pencil->color * pencil->shading * 0.5f);

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_density_of (
        ls_clip (value + (paint.c[c] - luma) * (pencil->color * 1.1f), 1.0f) * 0.97f + 0.029f);
  return paint;
}

/* From the image, the layout, the study and the slant. */
LS_INLINE LsPixel
ls_pencil_draw (const LsWindow *in, int x, int y, const LsPencil *pencil)
{
  const LsSheet *sheet = &pencil->sheet;
  int shift = sheet->stencil.shifts[1];
  LsPlace place = ls_place_of (x, y, sheet);
  LsValues layout = ls_enlarged (&in[1], x, y, shift, 4);
  LsFloats shade = layout.c[LS_PENCIL_SHADE], reach = layout.c[LS_PENCIL_REACH];
  LsValues tint = { { ls_floats (1), ls_floats (0.99f), ls_floats (0.94f), ls_floats (0) } };
  LsFloats density = ls_density_of (1.0f - shade * 0.9f);

  if (pencil->color > 0)
    {
      LsValues densities =
          ls_colored_densities (ls_enlarged (&in[2], x, y, shift, 3), shade, pencil);

      density = ls_peak (densities);
      shade = ls_max_floats (shade, (1.0f - ls_value_under (density)) * 0.7f);
      LS_UNROLLED (c, 3)
        tint.c[c] = ls_divide (densities.c[c], density);
    }

  LsHatching hatching = ls_hatching_at (&in[3], place, shade, reach, sheet);
  LsTooth tooth = ls_paper_tooth (place, 1.0f, sheet);
  /* Faint shading is made of few strokes, so each is darker than its share. */
  LsFloats strokes =
      hatching.along * (ls_divide (density, density + 0.25f) * 0.13f + density * 0.85f + 0.025f)
      + hatching.across * density * 0.6f + density * shade * shade * reach * reach * 0.12f;
  LsFloats shading = ls_mix (density * reach * reach, strokes, layout.c[LS_PENCIL_HATCHING]);
  LsFloats bite = ls_at_least (tooth.height * (pencil->paper * 0.9f) + 1.0f, 0.0f);
  LsFloats outline = layout.c[LS_PENCIL_OUTLINE] * (hatching.along * 0.3f + 0.75f);

  LsValues paint;

  LS_UNROLLED (c, 3)
    {
      LsFloats lead = (shading * tint.c[c] + outline * (tint.c[c] * 0.5f + 0.5f)) * bite;

      paint.c[c] = (ls_value_under (lead) * 0.95f + 0.05f)
                   * ls_paper_color (tooth.light * 0.02f, pencil->paper, c);
    }
  return ls_paper_onto (ls_window_pixel (in, x, y), paint, reach * pencil->color,
                        in->layout.format);
}
