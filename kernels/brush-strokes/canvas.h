/* The stencils before and after the strokes: the model, the detail, and the light. */
#pragma once

#include "brush-strokes/brush.h"
#include "common/flow/formulas.h"

/* The most by which a place's interest multiplies its detail. */
#define LS_MAX_EMPHASIS 1.9f

typedef struct
{
  LsStencil stencil;
  LsFormat format; /* the image's */
  float saturation;
  float detail, focus_gain; /* out of focus, and what the subject adds; 0 with no focus */
  float per_thread;
  float relief; /* the height of a coat, in pixels */
  float weave;
  float shine;
  float light_x, light_y; /* towards the light, a unit vector in the picture's plane */
  float ground[3];
  float bareness;                  /* how far the ground shows between the strokes */
  float width, height, per_border; /* of the picture, and of the rim in which it shows fully */
} LsCanvas;

/* From paint to the model. Dull colours gain the most saturation, so that vivid ones keep their
 * shading. */
LS_INLINE LsPixel
ls_canvas_model (const LsWindow *in, int x, int y, const LsCanvas *canvas)
{
  LsValues paint = ls_window_values (in, x, y);
  LsFloats tone = ls_tone (paint);
  LsFloats most = ls_max_floats (ls_max_floats (paint.c[0], paint.c[1]), paint.c[2]);
  LsFloats least = ls_min_floats (ls_min_floats (paint.c[0], paint.c[1]), paint.c[2]);
  LsFloats gain = ls_floats (canvas->saturation - 1.0f);

  if (canvas->saturation > 1)
    {
      LsFloats room = ls_min_floats (
          ls_divide (ls_at_least (least, 0.0f), ls_at_least (tone - least, 1e-6f)),
          ls_divide (ls_at_least (1.0f - most, 0.0f) + 0.04f, ls_at_least (most - tone, 1e-6f)));

      gain = ls_divide (gain * room, gain + room);
    }
  LS_UNROLLED (c, 3)
    paint.c[c] = paint.c[c] + (paint.c[c] - tone) * gain;
  return ls_pixel_of (paint.c[0], paint.c[1], paint.c[2], paint.c[3]);
}

/* At twice its angle, the flow can be interpolated whichever way it points. */
LS_INLINE LsPixel
ls_canvas_field (const LsWindow *in, int x, int y, const LsCanvas *canvas)
{
  LsValues flow = ls_window_values (in, x, y);
  LsFloats along_x = flow.c[LS_FLOW_X], along_y = flow.c[LS_FLOW_Y];

  return ls_pixel_of (along_x * along_x - along_y * along_y, along_x * along_y * 2.0f,
                      flow.c[LS_FLOW_ANISOTROPY], flow.c[LS_FLOW_DETAIL]);
}

/* How like skin a colour is, from 0 to 1. Skin of every tone is a dull orange. */
LS_INLINE LsFloats
ls_skin_likeness (LsValues paint)
{
  LsFloats warmth = paint.c[0] - paint.c[2];
  LsFloats hue = ls_divide (paint.c[1] - paint.c[2], ls_at_least (warmth, 0.01f));
  LsFloats saturation = ls_divide (warmth, ls_at_least (paint.c[0], 0.05f));

  return ls_clip (ls_min_floats (hue + 0.15f, 0.8f - hue) * 5.0f, 1.0f)
         * ls_clip (ls_min_floats (saturation - 0.08f, 0.88f - saturation) * 8.0f, 1.0f);
}

/* How much there is to see at each place, from a coarse flow and its model. The eye is drawn to
 * where edges of several directions meet, and passes over straight edges and fine texture. The
 * second channel is the likeness to skin. */
LS_INLINE LsPixel
ls_canvas_interest (const LsWindow *in, int x, int y, const LsCanvas *canvas)
{
  LsValues flow = ls_window_values (&in[0], x, y);
  LsValues model = ls_window_values (&in[1], x, y);
  LsFloats level = ls_abs (ls_tone (model)) * 0.75f + 0.3f;
  LsFloats interest =
      ls_at_most (ls_divide (flow.c[LS_FLOW_DETAIL]
                                 * (1.0f - flow.c[LS_FLOW_ANISOTROPY] * flow.c[LS_FLOW_ANISOTROPY]),
                             level),
                  4.0f);

  return ls_pixel_of (interest, ls_skin_likeness (model), ls_floats (0), ls_floats (0));
}

/* How finished each place is to be, from its interest, that of its surroundings, and any focus. So
 * an eye in a face gets more than a window in a street of windows; and faces are looked at
 * hardest, so what stands out among skin gets most. The second channel says how far the place is
 * skin. */
LS_INLINE LsPixel
ls_canvas_detail (const LsWindow *in, int x, int y, const LsCanvas *canvas)
{
  LsValues around = ls_window_values (&in[1], x, y);
  LsFloats skin = ls_clip (around.c[1] * 1.8f - 0.3f, 1.0f);
  LsFloats rivals = ls_at_most (around.c[0], 0.4f) * (1.0f - skin * 0.6f);
  LsFloats standing =
      ls_clip (ls_divide (ls_window_values (&in[0], x, y).c[0], rivals * 1.5f + 0.12f), 1.0f);
  LsFloats detail = ls_floats (canvas->detail);

  if (canvas->focus_gain > 0)
    detail = detail + ls_window_values (&in[2], x, y).c[0] * canvas->focus_gain;
  detail = detail * (standing * (skin * 0.25f + 1.03f) - rivals * 0.7f + 0.62f);
  return ls_pixel_of (detail, skin, ls_floats (0), ls_floats (0));
}

/* Diffuse light from 45 degrees above the canvas, and a highlight. Both leave level paint at its
 * own colour, and the highlight fades with the paint's tone, so that shadows do not sparkle. */
LS_INLINE LsValues
ls_light_paint (LsValues paint, LsFloats slope_x, LsFloats slope_y, const LsCanvas *canvas)
{
  const float level_highlight = 0.2817f; /* cos^16 of the 22.5 degrees to the half-way vector */
  LsFloats up = ls_divide (ls_floats (1), ls_sqrt (slope_x * slope_x + slope_y * slope_y + 1.0f));
  LsFloats facing = (slope_x * canvas->light_x + slope_y * canvas->light_y) * -1.0f;
  LsFloats diffuse = facing * up + (up - 1.0f) * 0.3f;
  LsFloats highlight = ls_at_least ((facing * 0.38268343f + 0.92387953f) * up, 0.05f);
  LsFloats tone = ls_clip (ls_tone (paint), 1.0f);

  LS_UNROLLED (i, 4)
    highlight = highlight * highlight;
  highlight = ls_at_least (highlight - level_highlight - 0.0001f, 0.0f);
  highlight = highlight * highlight * tone * (1.2f - tone) * (canvas->shine * 2.0f);
  LS_UNROLLED (c, 3)
    paint.c[c] = paint.c[c] + (paint.c[c] + 0.01f) * diffuse * (0.4f - tone * 0.2f) + highlight;
  return paint;
}

/* Other images need not be kept while they are painted. */
LS_INLINE int
ls_canvas_needs_image (LsFormat format)
{
  return ls_has_alpha (format) || format.sample == LS_FLOAT;
}

/* Keeps the image's alpha, and its floats where the paint differs by no more than rounding. */
LS_INLINE LsPixel
ls_paint_over_image (const LsWindow *image, int x, int y, LsValues paint, LsFormat format)
{
  LsPixel pixel = { { ls_ints (0), ls_ints (0), ls_ints (0), ls_ints (0) } };

  if (ls_canvas_needs_image (format))
    pixel = ls_window_pixel (image, x, y);

  LsPixel painted = ls_paint_onto (pixel, paint, format);

  LS_EACH_CHANNEL (c, format.sample == LS_FLOAT ? ls_colors (format) : 0)
    {
      LsFloats found = ls_from_bits (painted.c[c]);

      painted.c[c] =
          ls_select_ints (ls_abs (found - ls_from_bits (pixel.c[c])) < ls_abs (found) * 1e-5f,
                          pixel.c[c], painted.c[c]);
    }
  return painted;
}

LS_INLINE LsValues
ls_canvas_pixel (const LsWindow *canvas, int x, int y)
{
  return ls_unpack_canvas (ls_window_values (canvas, x, y), canvas->layout.format.channels);
}

/* From the canvas and, if it is needed, the image. */
LS_INLINE LsPixel
ls_canvas_light (const LsWindow *in, int x, int y, const LsCanvas *canvas)
{
  LsValues paint = ls_canvas_pixel (in, x, y);
  LsFloats height = paint.c[LS_HEIGHT];
  LsFloats slope_x =
      (ls_canvas_pixel (in, x + 1, y).c[LS_HEIGHT] - ls_canvas_pixel (in, x - 1, y).c[LS_HEIGHT])
      * (canvas->relief * 0.5f);
  LsFloats slope_y =
      (ls_canvas_pixel (in, x, y + 1).c[LS_HEIGHT] - ls_canvas_pixel (in, x, y - 1).c[LS_HEIGHT])
      * (canvas->relief * 0.5f);
  LsFloats across = ls_to_floats (ls_columns (x)) + 0.5f, down = ls_floats ((float) y + 0.5f);
  LsFloats bareness = ls_floats (canvas->bareness);

  if (canvas->per_border > 0)
    {
      LsFloats inland = ls_min_floats (ls_min_floats (across, canvas->width - across),
                                       ls_min_floats (down, canvas->height - down));

      bareness =
          ls_max_floats (bareness, ls_clip ((1.85f - inland * canvas->per_border) * 2.5f, 1.0f));
    }
  bareness = bareness * ls_clip (1.0f - height * 0.95f, 1.0f);
  LS_UNROLLED (c, 3)
    paint.c[c] = ls_mix (paint.c[c], ls_floats (canvas->ground[c]), bareness);

  if (canvas->weave > 0)
    {
      LsFloats thin = ls_clip (3.9f - height * 3.1f, 1.0f) * canvas->weave;

      across = across * canvas->per_thread;
      down = down * canvas->per_thread;

      /* Its slope towards the light is all that shows. */
      LsFloats here = ls_weave (across, down);
      LsFloats rise = (ls_weave (across + canvas->light_x * 0.25f, down + canvas->light_y * 0.25f)
                       - here * 1.3f)
                      * thin;

      slope_x = slope_x + rise * canvas->light_x;
      slope_y = slope_y + rise * canvas->light_y;
    }
  return ls_paint_over_image (&in[1], x, y, ls_light_paint (paint, slope_x, slope_y, canvas),
                              canvas->format);
}
