/* An unsharp mask on encoded values. A sample's detail is its distance from its Gaussian blur. That
 * is moved towards 0 by the threshold, and added again, times the amount. */
#pragma once

#include "common/encoded.h"
#include "common/stencil/window.h"

typedef struct
{
  LsStencil stencil;
  float amount;
  float threshold; /* in encoded values */
} LsSharpen;

/* From the image and the working values of its blur. A sample stays as it is where nothing is
 * added, and where the blur has no finite colour. */
LS_INLINE LsPixel
ls_sharpen (const LsWindow *in, int x, int y, const LsSharpen *settings)
{
  LsFormat format = in[0].layout.format;
  LsPixel pixel = ls_window_pixel (&in[0], x, y);
  LsValues blur = ls_window_values (&in[1], x, y);
  LsFloats scale = ls_floats (1);

  if (ls_has_alpha (format))
    scale = ls_divide (ls_floats (ls_full (format)), format.channels == 2 ? blur.c[1] : blur.c[3]);
  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      LsFloats value = ls_encoded_value (pixel.c[c], format);
      LsFloats detail = value - blur.c[c] * scale;
      LsFloats size = ls_abs (detail);
      LsFloats added = (size - settings->threshold) * settings->amount;
      LsInts sample = ls_encoded_sample (value + ls_select (detail < 0.0f, -added, added), format);

      /* Less than this is the blur's own rounding, which would make a flat area drift. */
      added = ls_select (size > ls_abs (value) * 0x1p-20f, added, ls_floats (0));
      added = ls_select (size < INFINITY, added, ls_floats (0));
      pixel.c[c] = ls_select_ints (added > 0.0f, sample, pixel.c[c]);
    }
  return pixel;
}
