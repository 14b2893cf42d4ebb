/* Paint is straight, encoded RGB with white at 1, and a fourth channel that says how much of it
 * there is: its alpha. Gray images paint with three equal channels. */
#pragma once

#include "common/stencil/window.h"

/* Floats stop here, either way, so that no square of a difference can overflow. */
#define LS_MAX_PAINT 1e12f

/* A NaN becomes black. */
LS_INLINE LsFloats
ls_limit_paint (LsFloats value)
{
  return ls_select (ls_abs (value) >= 0.0f,
                    ls_at_most (ls_at_least (value, -LS_MAX_PAINT), LS_MAX_PAINT), ls_floats (0));
}

LS_INLINE LsValues
ls_paint_of (LsPixel pixel, LsFormat format)
{
  LsWorking encoded = { 0, 0, 0, 0 };
  float scale = 1.0f / ls_white (format, encoded);
  LsValues paint;

  paint.c[3] = !ls_has_alpha (format)
                   ? ls_floats (1)
                   : ls_clip (ls_sample_value (ls_alpha_sample (pixel, format), format)
                                  * (1.0f / ls_full (format)),
                              1.0f);
  LS_UNROLLED (c, 3)
    {
      LsFloats value = ls_sample_value (format.channels < 3 ? pixel.c[0] : pixel.c[c], format);

      value = ls_limit_paint (ls_into_light (value, format, encoded) * scale);
      paint.c[c] = ls_select (paint.c[3] > 0.0f, value, ls_floats (0));
    }
  return paint;
}

/* Replaces the pixel's colour, and keeps its alpha. */
LS_INLINE LsPixel
ls_paint_onto (LsPixel pixel, LsValues paint, LsFormat format)
{
  LsWorking encoded = { 0, 0, 0, 0 };

  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      LsFloats value = format.sample == LS_FLOAT ? paint.c[c] : ls_clip (paint.c[c], 1.0f);

      pixel.c[c] = ls_value_sample (
          ls_out_of_light (value * ls_white (format, encoded), format, encoded), format);
    }
  return pixel;
}

LS_INLINE LsFloats
ls_mix (LsFloats from, LsFloats to, LsFloats share)
{
  return from + (to - from) * share;
}
