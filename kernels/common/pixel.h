/* From stored samples to the values that filters work on, and back. */
#pragma once

#include "common/light.h"
#include "common/plane.h"
#include "common/ties.h"

/* Unrolled in full, so that a pixel's channels stay in registers. */
#define LS_EACH_CHANNEL(c, count) LS_UNROLL for (int c = 0; c < 4; c++) if (c < (count))

/* Samples as stored: integers, or the bits of floats. Alpha is the format's last channel. */
typedef struct
{
  LsInts c[4];
} LsPixel;

/* Working values: premultiplied, in the chosen light. White is the full sample where the light is
 * the image's own, which keeps integers exact, and otherwise 1 or just under. Alpha stays in
 * samples. */
typedef struct
{
  LsFloats c[4];
} LsValues;

typedef struct
{
  int linear;   /* the light to work in */
  int channels; /* how many are wanted: fewer than the image's leaves out alpha */
  int gray;     /* one channel, from brightness */
  int rough;    /* the filter magnifies no error, so cheaper curves and grids will do */
  int exact;    /* the filter would show a brightness that is rounded the wrong way */
} LsWorking;

LS_INLINE LsFloats
ls_sample_value (LsInts sample, LsFormat format)
{
  return format.sample >= LS_FLOAT ? ls_from_bits (sample) : ls_to_floats (sample);
}

LS_INLINE LsInts
ls_value_sample (LsFloats value, LsFormat format)
{
  return format.sample >= LS_FLOAT ? ls_bits (value) : ls_round (ls_clip (value, ls_full (format)));
}

LS_INLINE LsInts
ls_alpha_sample (LsPixel pixel, LsFormat format)
{
  return format.channels == 2 ? pixel.c[1] : pixel.c[3];
}

/* The format in which brightness is taken: the image's own, or else encoded 16 bits. */
LS_INLINE LsFormat
ls_brightness_format (LsFormat format)
{
  if (format.linear || format.sample == LS_FLOAT)
    format.sample = LS_U16;
  format.linear = 0;
  return format;
}

/* Within 0.02 of a half it may round the wrong way, unless exact is set. */
LS_INLINE LsInts
ls_brightness_sample (LsInts sample, LsFormat format, int exact)
{
  if (!format.linear && format.sample != LS_FLOAT)
    return sample;

  LsFloats stored = ls_sample_value (sample, format);
  LsFloats value = ls_clip (stored * (1.0f / ls_full (format)), 1.0f);
  LsFloats encoded = (format.linear ? ls_encode (value, 0) : value) * 65535.0f;

  if (!exact)
    return ls_round (encoded);

  LsInts below = ls_truncate (encoded);
  /* The curve is good to a few last places, before it is lowered by 0.055 of the range. */
  LsInts near = ls_abs (encoded - ls_to_floats (below) - 0.5f) < (encoded + 3600.0f) * 4e-7f;

  if (!ls_any_unlikely (near))
    return ls_round (encoded);
  return ls_select_ints (near,
                         ls_settle_tie (stored, 65535.0f / ls_full (format), format.linear, below),
                         ls_round (encoded));
}

LS_INLINE LsInts
ls_brightness (LsPixel encoded, LsFormat format)
{
  if (ls_colors (format) == 1)
    return encoded.c[0];
  if (ls_brightness_format (format).sample == LS_U8)
    return (ls_multiply_small (encoded.c[0], 77) + ls_multiply_small (encoded.c[1], 150)
            + ls_multiply_small (encoded.c[2], 29) + 128)
           >> 8;
  return (encoded.c[0] * 77 + encoded.c[1] * 150 + encoded.c[2] * 29 + 128) >> 8;
}

/* Of a pixel as it is stored, in the format that ls_brightness_format() gives. */
LS_INLINE LsInts
ls_stored_brightness (LsPixel pixel, LsFormat format, int exact)
{
  LS_EACH_CHANNEL (c, ls_colors (format))
    pixel.c[c] = ls_brightness_sample (pixel.c[c], format, exact);
  return ls_brightness (pixel, format);
}

/* For a change of light: whether the rough curves make it. */
LS_INLINE int
ls_is_rough (LsFormat format, LsWorking working)
{
  return working.linear && working.rough && format.sample == LS_U8;
}

/* The working value of white. */
LS_INLINE float
ls_white (LsFormat format, LsWorking working)
{
  if (working.gray)
    format = ls_brightness_format (format);
  if (working.linear == format.linear)
    return ls_full (format);
  return ls_is_rough (format, working) ? LS_ROUGH_WHITE : 1.0f;
}

LS_INLINE LsFloats
ls_into_light (LsFloats value, LsFormat format, LsWorking working)
{
  if (working.linear == format.linear)
    return value;
  if (ls_is_rough (format, working))
    return ls_decode_roughly (ls_truncate (value));

  value = value * (1.0f / ls_full (format));
  return working.linear ? ls_decode (value, format.sample == LS_FLOAT)
                        : ls_encode (value, format.sample == LS_FLOAT);
}

LS_INLINE LsFloats
ls_out_of_light (LsFloats value, LsFormat format, LsWorking working)
{
  if (working.linear == format.linear)
    return value;
  if (ls_is_rough (format, working))
    return ls_encode_roughly (value);

  value = working.linear ? ls_encode (value, format.sample == LS_FLOAT)
                         : ls_decode (value, format.sample == LS_FLOAT);
  return value * ls_full (format);
}

LS_INLINE LsValues
ls_to_working (LsPixel pixel, LsFormat format, LsWorking working)
{
  LsValues values = { { ls_floats (0), ls_floats (0), ls_floats (0), ls_floats (0) } };

  if (format.sample == LS_WORKING)
    {
      LS_EACH_CHANNEL (c, format.channels)
        values.c[c] = ls_from_bits (pixel.c[c]);
      return values;
    }

  if (working.gray)
    values.c[0] = ls_into_light (ls_to_floats (ls_stored_brightness (pixel, format, working.exact)),
                                 ls_brightness_format (format), working);
  else if (!format.linear && ls_is_rough (format, working) && ls_colors (format) == 3)
    ls_decode_color_roughly (pixel.c, values.c);
  else
    {
      LS_EACH_CHANNEL (c, ls_colors (format))
        values.c[c] = ls_into_light (ls_sample_value (pixel.c[c], format), format, working);
    }

  if (ls_has_alpha (format))
    {
      LsFloats alpha = ls_sample_value (ls_alpha_sample (pixel, format), format);
      LsFloats cover = alpha * (1.0f / ls_full (format));

      LS_EACH_CHANNEL (c, format.channels)
        {
          if (c >= ls_colors (format))
            values.c[c] = alpha;
          else if (format.sample == LS_FLOAT) /* Even a NaN may hide under alpha 0. */
            values.c[c] = ls_select (alpha == 0.0f, ls_floats (0), values.c[c] * cover);
          else
            values.c[c] = values.c[c] * cover;
        }
    }
  return values;
}

/* Undoes ls_to_working() for a stored format's full set of channels, but does not clip or round.
 * Colour is 0 where the stored alpha will be. */
LS_INLINE LsValues
ls_straighten (LsValues values, LsFormat format, LsWorking working)
{
  if (ls_has_alpha (format))
    {
      LsFloats alpha = format.channels == 2 ? values.c[1] : values.c[3];
      LsFloats scale = ls_divide (ls_floats (ls_full (format)), ls_at_least (alpha, 0.25f));

      scale = ls_select (alpha + 0.5f < 1.0f, ls_floats (0), scale);
      LS_EACH_CHANNEL (c, ls_colors (format))
        values.c[c] = format.sample == LS_FLOAT
                          ? ls_select (alpha == 0.0f, ls_floats (0), ls_divide (values.c[c], alpha))
                          : values.c[c] * scale;
    }

  LS_EACH_CHANNEL (c, ls_colors (format))
    values.c[c] = ls_out_of_light (values.c[c], format, working);
  return values;
}

LS_INLINE LsPixel
ls_from_working (LsValues values, LsFormat format, LsWorking working)
{
  LsPixel pixel = { { ls_ints (0), ls_ints (0), ls_ints (0), ls_ints (0) } };

  if (format.sample != LS_WORKING)
    values = ls_straighten (values, format, working);
  LS_EACH_CHANNEL (c, format.channels)
    pixel.c[c] = ls_value_sample (values.c[c], format);
  return pixel;
}

#ifndef LS_ISA

LS_INLINE LsPixel
ls_load_pixel (const LsPlane *plane, int x, int y)
{
  LsFormat format = plane->layout.format;
  LS_GLOBAL const uint8_t *at = ls_pixel_at (plane, x, y);
  int spacing = format.sample == LS_WORKING ? plane->layout.pitch / 4 : 1;
  LsPixel pixel = { { 0, 0, 0, 0 } };

  LS_EACH_CHANNEL (c, format.channels)
    pixel.c[c] = format.sample == LS_U8    ? at[c]
                 : format.sample == LS_U16 ? ((LS_GLOBAL const uint16_t *) at)[c]
                                           : ((LS_GLOBAL const int32_t *) at)[c * spacing];
  return pixel;
}

LS_INLINE void
ls_store_pixel (const LsPlane *plane, int x, int y, LsPixel pixel)
{
  LsFormat format = plane->layout.format;
  LS_GLOBAL uint8_t *at = ls_pixel_at (plane, x, y);
  int spacing = format.sample == LS_WORKING ? plane->layout.pitch / 4 : 1;

  LS_EACH_CHANNEL (c, format.channels)
    {
      if (format.sample == LS_U8)
        at[c] = (uint8_t) pixel.c[c];
      else if (format.sample == LS_U16)
        ((LS_GLOBAL uint16_t *) at)[c] = (uint16_t) pixel.c[c];
      else
        ((LS_GLOBAL int32_t *) at)[c * spacing] = pixel.c[c];
    }
}

#endif
