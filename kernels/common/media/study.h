/* The study: the picture as an artist sees it before drawing. It is exposed so that a dim subject
 * can be made out, and flattened so that grain is gone. Its channels are encoded RGB from 0 to 1,
 * and the care that the place is drawn with. */
#pragma once

#include "common/media/grid.h"

/* From -1 far from the subject to 1 on it, and 0 everywhere if there is no focus. */
#define LS_CARE 3

#define LS_FLATTEN_TAPS 12

typedef struct
{
  LsSheet sheet;
  int has_focus;
  float tolerance;                     /* of flattening */
  int offsets[LS_FLATTEN_TAPS / 2][2]; /* its taps, each with its opposite */
  float step;                          /* of smearing, in cells */
} LsStudy;

/* The color at another brightness, from 0 to 1. Dull and dark colors gain saturation, and those
 * purer than any pigment lose some. */
LS_INLINE LsValues
ls_clear_color (LsValues paint, LsFloats brightness)
{
  LsFloats luma = ls_luma (paint);
  LsFloats chroma = ls_peak (paint) - ls_least (paint);
  LsFloats lift = ls_clip (ls_divide (brightness + 0.03f, luma + 0.03f), 1.6f);
  LsFloats saturation =
      ls_mix (lift * 0.8f + 0.42f, ls_floats (0.92f), ls_at_most (chroma * 1.3f, 1.0f));

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_clip (brightness + (paint.c[c] - luma) * saturation, 1.0f);
  return paint;
}

/* To be blurred into the key: the brightness of the lighter things around, which are those that
 * count most in a mean of eighth powers. Blank areas count less than busy ones. */
LS_INLINE LsPixel
ls_media_meter (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsValues paint = ls_window_values (&in[0], x, y);
  LsFloats detail = ls_window_values (&in[1], x, y).c[LS_FLOW_DETAIL];

  LsFloats light = ls_clip ((ls_luma (paint) + ls_peak (paint)) * 0.5f, 1.0f);
  LsFloats weight = paint.c[3] * (ls_at_most (detail * 20.0f, 0.5f) + 0.5f);

  light = light * light;
  light = light * light;
  return ls_pixel_of (light * light * weight, weight, ls_floats (0), ls_floats (0));
}

/* From paint, its key and the focus. What is transparent is blank paper. */
LS_INLINE LsPixel
ls_media_expose (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsValues paint = ls_window_values (&in[0], x, y);
  LsValues meter = ls_enlarged (&in[1], x, y, 1, 2);
  LsFloats power = ls_divide (meter.c[0], ls_at_least (meter.c[1], 1e-6f));
  LsFloats key = ls_sqrt (ls_sqrt (ls_sqrt (ls_at_least (power, 0.0f) + 3e-5f)));
  LsFloats gain = ls_at_least (ls_divide (ls_floats (0.66f), key), 1.0f);
  LsFloats luma = ls_clip (ls_luma (paint), 1.0f);
  LsFloats cover = ls_at_most (paint.c[3] * 8.0f, 1.0f);

  LS_UNROLLED (c, 3)
    {
      LsFloats value = ls_clip (paint.c[c], 1.0f);
      LsFloats lifted = ls_divide (value * gain, (gain - 1.0f) * value + 1.0f);

      /* What is nearly black stays so. */
      lifted = ls_mix (value, lifted, ls_at_most (luma * 5.0f, 1.0f));
      paint.c[c] = ls_mix (ls_floats (1), lifted, cover);
    }
  paint.c[LS_CARE] =
      study->has_focus ? ls_window_values (&in[2], x, y).c[0] * 2.0f - 1.0f : ls_floats (0);
  return ls_pixel_from (paint);
}

/* A bilateral filter on one ring of taps. A few passes with growing rings make up a wide one. */
LS_INLINE LsPixel
ls_media_flatten (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsValues own = ls_window_values (in, x, y);
  LsFloats tolerance = (1.0f - own.c[LS_CARE] * 0.5f) * study->tolerance;
  LsFloats strictness = ls_divide (ls_floats (1), tolerance * tolerance);
  LsFloats sums[3] = { ls_floats (0), ls_floats (0), ls_floats (0) }, total = ls_floats (1.5f);

  LS_UNROLLED (i, LS_FLATTEN_TAPS)
    {
      int way = i % 2 * 2 - 1;
      LsValues other = ls_window_values (in, x + way * study->offsets[i / 2][0],
                                         y + way * study->offsets[i / 2][1]);
      LsFloats distance = ls_floats (0);

      LS_UNROLLED (c, 3)
        {
          other.c[c] = other.c[c] - own.c[c];
          distance = distance + other.c[c] * other.c[c];
        }

      LsFloats weight = ls_at_least (1.0f - distance * strictness, 0.0f);

      weight = weight * weight;
      total = total + weight;
      LS_UNROLLED (c, 3)
        sums[c] = sums[c] + other.c[c] * weight;
    }

  LsFloats scale = ls_divide (ls_floats (1), total);

  LS_UNROLLED (c, 3)
    own.c[c] = own.c[c] + sums[c] * scale;
  return ls_pixel_from (own);
}

/* The mean of five places on a straight line along the flow, which is shorter where the flow is
 * unsure. A few passes make up a curved line. Each place lies on a row or a column, so that it is
 * between two cells and not four. A fourth channel is left as it is. */
LS_INLINE LsPixel
ls_media_smear (const LsWindow *in, int x, int y, const LsStudy *study)
{
  int channels = ls_min (in->layout.format.channels, 3);
  LsValues flow = ls_cells_under (&in[1], x, y, 1, 3);
  LsValues own = ls_window_values (in, x, y), mean = own;
  LsInts is_level = ls_abs (flow.c[LS_FLOW_X]) > ls_abs (flow.c[LS_FLOW_Y]);
  LsFloats major = ls_select (is_level, flow.c[LS_FLOW_X], flow.c[LS_FLOW_Y]);
  LsFloats slope = ls_within (
      ls_divide (ls_select (is_level, flow.c[LS_FLOW_Y], flow.c[LS_FLOW_X]), major), 1.0f);
  LsFloats step =
      ls_clip (ls_abs (major) * (flow.c[LS_FLOW_ANISOTROPY] * 0.75f + 0.25f), 1.0f) * study->step;

  LS_UNROLLED (i, 4)
    {
      LsInts along = ls_round (step * (i < 2 ? 1.0f : 2.0f)) * (i % 2 * 2 - 1);
      LsFloats aside = ls_to_floats (along) * slope;
      LsInts before = ls_floor (aside);
      LsFloats share = aside - ls_to_floats (before);
      LsValues pair[2];

      LS_UNROLLED (k, 2)
        pair[k] =
            ls_window_gather (in, ls_columns (x) + ls_select_ints (is_level, along, before + k),
                              ls_select_ints (is_level, before + k, along) + y, channels);
      LS_EACH_CHANNEL (c, channels)
        mean.c[c] =
            mean.c[c]
            + (ls_mix (pair[0].c[c], pair[1].c[c], share) - own.c[c]) * (i < 2 ? 0.24f : 0.12f);
    }
  return ls_pixel_from (mean);
}
