/* Blurs around a subject, by normalized convolution. With a focus f, each pixel enters the blur
 * with the weight 1 - f, and the sum is divided by the blurred weights. So the subject's colours
 * never reach the background. The result is then mixed with the pixel itself by f. */
#pragma once

#include "common/stencil/window.h"

typedef struct
{
  LsStencil stencil;
  LsWorking working;
} LsFocusBlur;

/* From the focus. */
LS_INLINE LsPixel
ls_focus_weight (const LsWindow *in, int x, int y, const LsFocusBlur *blur)
{
  return ls_pixel_of (1.0f - ls_window_values (&in[0], x, y).c[0], ls_floats (0), ls_floats (0),
                      ls_floats (0));
}

/* From the image and the weights. */
LS_INLINE LsPixel
ls_focus_weigh (const LsWindow *in, int x, int y, const LsFocusBlur *blur)
{
  LsValues values =
      ls_to_working (ls_window_pixel (&in[0], x, y), in[0].layout.format, blur->working);
  LsFloats weight = ls_window_values (&in[1], x, y).c[0];
  LsPixel weighed;

  /* Not even a NaN in the subject may leak. */
  LS_UNROLLED (c, 4)
    weighed.c[c] = ls_bits (ls_select (weight > 0.0f, values.c[c] * weight, ls_floats (0)));
  return weighed;
}

/* From the image, the weights, and the blurs of the weighed image and of the weights. */
LS_INLINE LsPixel
ls_focus_mix (const LsWindow *in, int x, int y, const LsFocusBlur *blur)
{
  LsFormat format = in[0].layout.format;
  LsPixel pixel = ls_window_pixel (&in[0], x, y);
  LsValues values = ls_to_working (pixel, format, blur->working);
  LsValues sums = ls_window_values (&in[2], x, y);
  LsFloats weight = ls_window_values (&in[1], x, y).c[0];
  LsFloats total = ls_window_values (&in[3], x, y).c[0];
  LsFloats scale = ls_divide (weight, ls_at_least (total, 1e-30f));

  LS_EACH_CHANNEL (c, format.channels)
    values.c[c] = values.c[c] * (1.0f - weight) + sums.c[c] * scale;

  LsPixel mixed = ls_from_working (values, format, blur->working);

  LS_EACH_CHANNEL (c, format.channels)
    pixel.c[c] = ls_select_ints (ls_min_floats (weight, total) > 0.0f, mixed.c[c], pixel.c[c]);
  return pixel;
}
