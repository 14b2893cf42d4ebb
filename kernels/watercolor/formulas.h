/* Watercolour, after Bousseau, Kaplan, Thollot and Sillion (2006). The flattened picture wobbles,
 * bleeds and pools on the grid. Its tone is then cut into glazes at the contours of three fields,
 * each with its own noise, so that their edges cross as those of separate washes do. A fourth field
 * says where the paper stays bare. The edges are drawn at full size, with their dark rims. */
#pragma once

#include "common/media/study.h"
#include "common/paper/formulas.h"

/* The units in a brush size. */
#define LS_BRUSH_UNITS 4
/* How far an edge may wobble and colour may run, in units. */
#define LS_MAX_WOBBLE 2.5f
#define LS_MAX_RUN 6.0f
/* The contours of one field from white to black. */
#define LS_GLAZES 2.4f

typedef struct
{
  LsSheet sheet;
  float pigment, wobble, bleed, rims, granulation, paper;
  float border; /* in units */
} LsWatercolor;

/* The last channels of the wash, which starts with its colour, and of the fields. */
#define LS_WETNESS 3
#define LS_PAINTED 3

/* The first layer of each kind of noise. */
enum
{
  LS_DRIFT_X_LAYER = 0,
  LS_DRIFT_Y_LAYER = 3,
  LS_WETNESS_LAYER = 6,
  LS_POOL_LAYER = 8,
  LS_HUE_LAYER = 11,
  LS_FRILL_LAYER = 13,
  LS_GLAZE_LAYER = 16,
  LS_BORDER_LAYER = 24,
  LS_BARE_LAYER = 28,
  LS_BLOOM_LAYER = 30,
};

/* Noise that is drawn out as by the sweeps of a broad brush, in one of three directions. */
LS_INLINE LsFloats
ls_sweeps (LsPlace place, float frequency, int direction, int layer, const LsSheet *sheet)
{
  float cosine = direction == 0 ? 0.94f : direction == 1 ? 0.77f : 0.99f;
  float sine = direction == 0 ? -0.34f : direction == 1 ? -0.64f : 0.14f;
  LsPlace drawn = { (place.x * cosine + place.y * sine) * 0.35f,
                    place.y * cosine - place.x * sine };

  return ls_clouds (drawn, frequency, 2, layer, sheet);
}

/* Bilinear interpolation at an offset in cells. The last channel is how fast its luma changes. */
LS_INLINE LsValues
ls_paint_beside (const LsWindow *in, int x, int y, LsFloats offset_x, LsFloats offset_y)
{
  LsInts left = ls_floor (offset_x), top = ls_floor (offset_y);
  LsFloats across = offset_x - ls_to_floats (left), down = offset_y - ls_to_floats (top);
  LsValues corners[4];

  LS_UNROLLED (i, 4)
    corners[i] = ls_window_gather (in, ls_columns (x) + left + i % 2, top + (y + i / 2), 3);

  LsFloats falling = ls_luma (corners[3]) - ls_luma (corners[0]),
           rising = ls_luma (corners[1]) - ls_luma (corners[2]);
  LsValues paint = ls_between (corners, across, down, 3);

  paint.c[3] = ls_sqrt ((falling * falling + rising * rising) * 0.5f + 1e-12f);
  return paint;
}

/* Color runs into lighter washes, further than tone does. The darks are painted last, and stay
 * crisp. */
LS_INLINE LsValues
ls_bleed (LsValues paint, LsValues around, LsFloats wetness)
{
  LsFloats luma = ls_luma (paint), lighter = luma - ls_luma (around);
  LsFloats share = wetness * ls_ramp (luma, 0.15f, 0.55f) * ls_ramp (lighter, -0.06f, 0.02f);
  /* On dry paper, a painter sets each form off against its ground. */
  LsFloats light = ls_clip (
      luma - lighter * share * 0.85f + ls_within (lighter, 0.2f) * (1.0f - share) * 0.35f, 1.0f);

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_at_least (ls_mix (paint.c[c], around.c[c], share * 1.3f), 0.0f);
  /* Thin paint is light, but a strong color has no room to grow lighter. */
  LsFloats room =
      1.0f - ls_at_most (ls_peak (paint) - ls_least (paint), 1.0f) * ls_peak (paint) * 0.7f;

  return ls_clear_color (paint,
                         light + light * (1.0f - light) * (light * 0.3f + 0.55f) * room + 0.035f);
}

/* Where water runs back into a drying wash, it pushes the pigment ahead of it to a frilled line.
 * Gives the change in density; the bloom is where the field is positive. */
LS_INLINE LsFloats
ls_backrun (LsFloats field)
{
  LsFloats outside = ls_ramp (field, -0.3f, 0.1f) * 0.35f;

  return ls_mix (outside, ls_ramp (field, 0.0f, 0.3f) * -0.3f - 0.12f,
                 ls_ramp (field, 0.0f, 0.07f));
}

/* The share of its pigment that a wash keeps as it nears the border. */
LS_INLINE LsFloats
ls_thinning (LsPlace place, LsFloats pool, const LsWatercolor *water)
{
  LsFloats width = ls_at_least (pool * 9.0f + 2.0f, 0.3f) * water->border + 0.01f;
  LsFloats within = ls_within_border (place, water->border, &water->sheet);

  return ls_ease (ls_divide (within, width)) * 0.55f + 0.45f;
}

/* Makes the wash, from the study, its blur and the flow. */
LS_INLINE LsPixel
ls_watercolor_wet (const LsWindow *in, int x, int y, const LsWatercolor *water)
{
  const LsSheet *sheet = &water->sheet;
  LsPlace place = ls_place_of (x, y, sheet);
  LsFloats care = ls_window_values (in, x, y).c[LS_CARE];
  LsFloats busy = ls_ramp (ls_enlarged (&in[2], x, y, 1, 4).c[LS_FLOW_DETAIL], 0.02f, 0.2f);
  LsFloats drift_x = ls_clouds (place, 0.18f, 2, LS_DRIFT_X_LAYER, sheet);
  LsFloats drift_y = ls_clouds (place, 0.18f, 2, LS_DRIFT_Y_LAYER, sheet);
  LsFloats wobble = (1.0f - care * 0.6f) * (1.0f - busy * 0.3f) * (water->wobble * 1.1f);
  LsValues paint =
      ls_paint_beside (in, x, y, ls_within (drift_x * wobble, LS_MAX_WOBBLE) * sheet->unit,
                       ls_within (drift_y * wobble, LS_MAX_WOBBLE) * sheet->unit);
  LsValues around = ls_window_gather (
      &in[1], ls_columns (x) + ls_floor (ls_within (drift_y * 4.0f, LS_MAX_RUN) * sheet->unit),
      ls_floor (ls_within (drift_x * 4.0f, LS_MAX_RUN) * sheet->unit) + y, 3);
  LsFloats wetness = ls_ease (ls_clouds (place, 0.022f, 2, LS_WETNESS_LAYER, sheet) * 0.9f
                              + (water->bleed * 1.4f - 0.3f) - care * 0.7f)
                     * ls_at_most (ls_floats (water->bleed * 4.0f), 1.0f);
  LsFloats dark = 1.0f - ls_luma (paint);
  LsFloats pool =
      ls_clouds (place, 0.014f, 3, LS_POOL_LAYER, sheet) * (dark * 0.16f - busy * 0.08f + 0.17f);
  LsFloats bloom = ls_clouds (place, 0.013f, 3, LS_BLOOM_LAYER, sheet) + (drift_x - drift_y) * 0.06f
                   + wetness * 0.3f - 0.7f;
  LsFloats hue = ls_clouds (place, 0.02f, 2, LS_HUE_LAYER, sheet)
                 * (dark * dark * dark * 0.07f - busy * 0.04f + 0.08f);
  LsFloats pigment =
      1.0f + pool + ls_backrun (bloom) * wetness * (1.0f - busy) * (dark * 0.7f + 0.25f)
      + ls_at_most (paint.c[3] * sheet->unit * 5.0f, 0.5f) * (1.0f - wetness * 0.7f) * water->rims;

  pigment = pigment * (ls_at_most (care, 0.0f) * 0.3f + 1.0f) * (water->pigment * 1.5f + 0.2f);
  if (water->border > 0)
    pigment = pigment * ls_thinning (place, pool, water);
  paint = ls_bleed (paint, around, wetness);
  /* The pigments of a mixture part, warm from cool. */
  LS_UNROLLED (c, 3)
    paint.c[c] = ls_value_under (ls_density_of (paint.c[c] * 0.92f + 0.06f) * pigment
                                 * (1.0f + hue * (float) (1 - c)));
  paint.c[LS_WETNESS] = wetness;
  return ls_pixel_from (paint);
}

/* Makes the fields, from the wash. A glaze ends wherever its field is a whole number. */
LS_INLINE LsPixel
ls_watercolor_glaze (const LsWindow *in, int x, int y, const LsWatercolor *water)
{
  const LsSheet *sheet = &water->sheet;
  LsPlace place = ls_place_of (x, y, sheet);
  LsValues wash = ls_window_values (in, x, y), fields;
  LsFloats luma = ls_luma (wash), frill = ls_clouds (place, 0.35f, 2, LS_FRILL_LAYER, sheet);

  LS_UNROLLED (c, 3)
    fields.c[c] = (1.0f - (luma * 0.7f + wash.c[c] * 0.3f)) * LS_GLAZES + (float) c * 0.33f
                  + ls_sweeps (place, c == 1 ? 0.012f : 0.022f, c, LS_GLAZE_LAYER + 2 * c, sheet)
                        * (c == 1 ? 0.36f : 0.17f)
                  + frill * (c == 1 ? -0.008f : 0.008f);

  LsFloats gaps = ls_sweeps (place, 0.06f, 1, LS_BARE_LAYER, sheet);
  LsFloats painted = ls_at_most ((0.935f - ls_least (wash)) * 22.0f + gaps * 0.4f, 2.0f);

  LsFloats within = ls_within_border (place, water->border, sheet);
  LsInts is_near = within < water->border + 50.0f;

  if (water->border > 0 && ls_any_unlikely (is_near))
    {
      LsFloats ragged =
          ls_clouds (place, 0.012f, 3, LS_BORDER_LAYER, sheet) * 0.55f + frill * 0.02f;
      /* Where the field rises slowly, the brush is dry and skips the hollows of the paper. */
      LsFloats rise = ls_within (gaps, 1.0f) * 0.16f + 0.2f;

      painted = ls_select (
          is_near, ls_min_floats (painted, (within + ragged * water->border) * rise), painted);
    }
  fields.c[LS_PAINTED] = painted;
  return ls_pixel_from (fields);
}

LS_INLINE LsPixel
ls_watercolor_slopes (const LsWindow *in, int x, int y, const LsWatercolor *water)
{
  return ls_pixel_from (ls_slopes_at (in, x, y, &water->sheet));
}

/* How much pigment has crept to a drying edge that lies this many units away. */
LS_INLINE LsFloats
ls_rim (LsFloats distance)
{
  LsFloats away = ls_at_least (distance, 0.0f) * 0.3f + 1.0f;

  return ls_divide (ls_floats (1), away * away * away);
}

/* What the nearest edge of one glaze does to a place. */
typedef struct
{
  LsFloats step; /* from -0.5 just outside the glaze to 0.5 just inside it */
  LsFloats rim;
} LsGlaze;

/* The slope is the field's, over a unit. The edge is moved by the shift, in units. */
LS_INLINE LsGlaze
ls_glaze_at (LsFloats field, LsFloats slope, LsFloats shift, LsFloats wetness, const LsSheet *sheet)
{
  LsFloats past = field - ls_to_floats (ls_floor (field + 0.5f));
  LsFloats distance = ls_divide (past, slope) + shift;
  LsFloats inside = ls_clip (distance * (sheet->unit * 0.8f) + 0.5f, 1.0f);
  LsFloats near = 1.0f - ls_abs (past) * 2.0f;
  /* Wet paper melts an edge, unless the picture has one there. */
  LsFloats dry = 1.0f - ls_ramp (wetness, 0.3f, 0.9f) * ls_ramp (slope, 0.12f, 0.03f);
  /* Full steps would blotch even skin, and rims that crowd would look like a map's contours. */
  LsGlaze glaze = { (inside - 0.5f) * near * dry * (ls_ramp (slope, 0.005f, 0.04f) * 0.3f + 0.7f),
                    inside * ls_rim (distance) * dry * ls_at_most (near * 2.0f, 1.0f)
                        * ls_ramp (slope, 0.25f, 0.04f) };

  return glaze;
}

/* From the image, the wash, the fields and their slopes. */
LS_INLINE LsPixel
ls_watercolor_dry (const LsWindow *in, int x, int y, const LsWatercolor *water)
{
  const LsSheet *sheet = &water->sheet;
  int shift = sheet->stencil.shifts[1];
  LsValues wash = ls_enlarged (&in[1], x, y, shift, 4);
  LsValues fields = ls_enlarged (&in[2], x, y, shift, 4);
  LsValues slopes = ls_enlarged (&in[3], x, y, shift, 4);
  LsTooth tooth = ls_paper_tooth (ls_place_of (x, y, sheet), 0.5f, sheet);
  LsFloats wet = wash.c[LS_WETNESS];
  /* Each glaze is laid when other parts of the sheet are wet. */
  LsFloats wetness[] = { wet, wet * 0.3f,
                         ls_at_most (ls_floats (water->bleed * 2.0f), 1.0f) - wet };
  LsGlaze glazes[3];

  LS_UNROLLED (c, 3)
    glazes[c] = ls_glaze_at (fields.c[c], slopes.c[c], tooth.height * (water->paper * 0.5f),
                             wetness[c], sheet);

  LsFloats distance =
      ls_divide (fields.c[LS_PAINTED] - tooth.height * (water->paper * 0.2f), slopes.c[LS_PAINTED]);
  LsFloats rims = (glazes[0].rim + glazes[1].rim + glazes[2].rim) * 0.8f + ls_rim (distance) * 1.4f;
  LsFloats settled = (1.0f + rims * water->rims - tooth.height * (water->granulation * 0.36f))
                     * ls_clip (distance * (sheet->unit * 0.8f) + 0.5f, 1.0f);
  LsFloats steps = (glazes[0].step + glazes[1].step + glazes[2].step) * 0.62f;
  LsFloats dark = 1.03f - ls_luma (wash);
  /* The share by which the density must grow to darken the wash by one glaze. */
  LsFloats growth = ls_divide (ls_floats (1.0f / (3.0f * LS_GLAZES)), dark * (1.1f - dark) + 0.08f);
  LsValues paint;

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_value_under (ls_density_of (wash.c[c]) * settled
                                 * (1.0f + (steps + glazes[c].step * 0.08f) * growth))
                 * ls_paper_color (tooth.light * 0.045f, water->paper, c);
  return ls_paper_onto (ls_window_pixel (in, x, y), paint, ls_floats (1), in->layout.format);
}
