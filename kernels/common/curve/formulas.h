/* From samples on a picture's own transfer curve to linear floats, and back, by interpolating in
 * tables. Beyond black and white the curve goes on as a straight line, so nothing is clipped. */
#pragma once

#include "common/stencil/window.h"

/* The decoding table cuts the range into equal segments, so many that every 8-bit sample has an
 * entry of its own. */
#define LS_DECODING_SEGMENTS (255 * 16)

/* The encoding table is indexed by a float's upper bits: it cuts each octave of light into 2^7
 * segments, from 2^-40 up to 1. */
#define LS_ENCODING_SHIFT (23 - 7)
#define LS_ENCODING_DARKEST 0x1p-40f
#define LS_ENCODING_SEGMENTS (40 << 7)

/* The second input is the table. */
typedef struct
{
  LsStencil stencil;
  LsFormat encoded;
  float dark_slope, bright_slope; /* of light over encoded values, below black and above white */
} LsCurve;

LS_INLINE LsFloats
ls_interpolate_table (const LsWindow *table, LsInts segment, LsFloats share)
{
  LsFloats start = ls_window_look_up (table, segment);

  return start + (ls_window_look_up (table, segment + 1) - start) * share;
}

LS_INLINE LsFloats
ls_decode_by_table (const LsWindow *table, LsFloats encoded, const LsCurve *curve)
{
  LsFloats place = ls_clip (encoded, 1.0f) * (float) LS_DECODING_SEGMENTS;
  LsInts segment = ls_min_ints (ls_truncate (place), ls_ints (LS_DECODING_SEGMENTS - 1));
  LsFloats light = ls_interpolate_table (table, segment, place - ls_to_floats (segment));

  light = ls_select (encoded > 1.0f, (encoded - 1.0f) * curve->bright_slope + 1.0f, light);
  return ls_select (encoded > 0.0f, light, encoded * curve->dark_slope);
}

LS_INLINE LsFloats
ls_encode_by_table (const LsWindow *table, LsFloats light, const LsCurve *curve)
{
  LsFloats held = ls_at_most (ls_at_least (light, LS_ENCODING_DARKEST), 0x1.fffffep-1f);
  LsInts place = ls_bits (held) - ls_bits (ls_floats (LS_ENCODING_DARKEST));
  LsFloats share =
      ls_to_floats (place & ((1 << LS_ENCODING_SHIFT) - 1)) * (1.0f / (1 << LS_ENCODING_SHIFT));
  LsFloats encoded = ls_interpolate_table (table, place >> LS_ENCODING_SHIFT, share);

  if (curve->encoded.sample != LS_FLOAT)
    return ls_select (light > LS_ENCODING_DARKEST, encoded, ls_floats (0));
  encoded = ls_select (light >= 1.0f,
                       ls_divide (light - 1.0f, ls_floats (curve->bright_slope)) + 1.0f, encoded);
  return ls_select (light > LS_ENCODING_DARKEST, encoded,
                    ls_divide (light, ls_floats (curve->dark_slope)));
}

LS_INLINE LsPixel
ls_curve_decode (const LsWindow *in, int x, int y, const LsCurve *curve)
{
  LsFormat format = curve->encoded;
  LsPixel pixel = ls_window_pixel (&in[0], x, y);

  LS_EACH_CHANNEL (c, format.channels)
    {
      LsFloats value =
          ls_divide (ls_sample_value (pixel.c[c], format), ls_floats (ls_full (format)));

      pixel.c[c] =
          ls_bits (c < ls_colors (format) ? ls_decode_by_table (&in[1], value, curve) : value);
    }
  return pixel;
}

LS_INLINE LsPixel
ls_curve_encode (const LsWindow *in, int x, int y, const LsCurve *curve)
{
  LsFormat format = curve->encoded;
  LsPixel pixel = ls_window_pixel (&in[0], x, y);

  LS_EACH_CHANNEL (c, format.channels)
    {
      LsFloats value = ls_from_bits (pixel.c[c]);

      if (c < ls_colors (format))
        value = ls_encode_by_table (&in[1], value, curve);
      pixel.c[c] = ls_value_sample (value * ls_full (format), format);
    }
  return pixel;
}
