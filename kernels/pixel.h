/* From stored samples to the values that filters work on, and back. */
#pragma once

#include "light.h"
#include "plane.h"

/* Unrolled in full, so that a pixel's channels stay in registers. */
#define LS_EACH_CHANNEL(c, count) LS_UNROLL for (int c = 0; c < 4; c++) if (c < (count))

/* Samples as stored: integers, or the bits of floats. Alpha is the format's last channel. */
typedef struct
{
  LsInts c[4];
} LsPixel;

/* Working values: premultiplied, in the chosen light. White is the full sample where the light is
 * the image's own, which keeps integers exact, and 1 otherwise. Alpha stays in samples. */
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

LS_INLINE LsInts
ls_brightness_sample (LsInts sample, LsFormat format)
{
  if (!format.linear && format.sample != LS_FLOAT)
    return sample;

  LsFloats value = ls_clip (ls_sample_value (sample, format) * (1.0f / ls_full (format)), 1.0f);

  return ls_round ((format.linear ? ls_encode (value, 0) : value) * 65535.0f);
}

LS_INLINE LsInts
ls_brightness (LsPixel encoded, LsFormat format)
{
  if (ls_colours (format) == 1)
    return encoded.c[0];
  return (encoded.c[0] * 77 + encoded.c[1] * 150 + encoded.c[2] * 29 + 128) >> 8;
}

/* Of a pixel as it is stored, in the format that ls_brightness_format() gives. */
LS_INLINE LsInts
ls_stored_brightness (LsPixel pixel, LsFormat format)
{
  LS_EACH_CHANNEL (c, ls_colours (format))
    pixel.c[c] = ls_brightness_sample (pixel.c[c], format);
  return ls_brightness (pixel, format);
}

/* The working value of white. */
LS_INLINE float
ls_white (LsFormat format, LsWorking working)
{
  if (working.gray)
    format = ls_brightness_format (format);
  return working.linear == format.linear ? ls_full (format) : 1.0f;
}

LS_INLINE LsFloats
ls_into_light (LsFloats value, LsFormat format, LsWorking working)
{
  if (working.linear == format.linear)
    return value;
  if (working.linear && working.rough && format.sample == LS_U8)
    return ls_decode_roughly (value);

  value = value * (1.0f / ls_full (format));
  return working.linear ? ls_decode (value, format.sample == LS_FLOAT)
                        : ls_encode (value, format.sample == LS_FLOAT);
}

LS_INLINE LsFloats
ls_out_of_light (LsFloats value, LsFormat format, LsWorking working)
{
  if (working.linear == format.linear)
    return value;
  if (working.linear && working.rough && format.sample == LS_U8)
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
    values.c[0] = ls_into_light (ls_to_floats (ls_stored_brightness (pixel, format)),
                                 ls_brightness_format (format), working);
  else
    {
      LS_EACH_CHANNEL (c, ls_colours (format))
        values.c[c] = ls_into_light (ls_sample_value (pixel.c[c], format), format, working);
    }

  if (ls_has_alpha (format))
    {
      LsFloats alpha = ls_sample_value (ls_alpha_sample (pixel, format), format);
      LsFloats cover = alpha * (1.0f / ls_full (format));

      LS_EACH_CHANNEL (c, format.channels)
        {
          if (c >= ls_colours (format))
            values.c[c] = alpha;
          else if (format.sample == LS_FLOAT) /* Even a NaN may hide under alpha 0. */
            values.c[c] = ls_select (alpha == 0.0f, ls_floats (0), values.c[c] * cover);
          else
            values.c[c] = values.c[c] * cover;
        }
    }
  return values;
}

/* Undoes ls_to_working() for a full set of channels. Colour is 0 where the stored alpha is. */
LS_INLINE LsPixel
ls_from_working (LsValues values, LsFormat format, LsWorking working)
{
  LsPixel pixel = { { ls_ints (0), ls_ints (0), ls_ints (0), ls_ints (0) } };

  if (format.sample == LS_WORKING)
    {
      LS_EACH_CHANNEL (c, format.channels)
        pixel.c[c] = ls_bits (values.c[c]);
      return pixel;
    }

  if (ls_has_alpha (format))
    {
      LsFloats alpha = format.channels == 2 ? values.c[1] : values.c[3];
      LsFloats scale = ls_divide (ls_floats (ls_full (format)), ls_at_least (alpha, 0.25f));

      scale = ls_select (alpha + 0.5f < 1.0f, ls_floats (0), scale);
      LS_EACH_CHANNEL (c, format.channels)
        {
          if (c >= ls_colours (format))
            pixel.c[c] = ls_value_sample (alpha, format);
          else if (format.sample == LS_FLOAT)
            values.c[c] = ls_select (alpha == 0.0f, ls_floats (0), ls_divide (values.c[c], alpha));
          else
            values.c[c] = values.c[c] * scale;
        }
    }

  LS_EACH_CHANNEL (c, ls_colours (format))
    pixel.c[c] = ls_value_sample (ls_out_of_light (values.c[c], format, working), format);
  return pixel;
}

#ifndef LS_ISA

LS_INLINE LsPixel
ls_load_pixel (const LsPlane *plane, int x, int y)
{
  LsFormat format = plane->layout.format;
  LS_GLOBAL const uint8_t *at = ls_pixel_at (plane, x, y);
  int step = format.sample == LS_WORKING ? plane->layout.pitch / 4 : 1;
  LsPixel pixel = { { 0, 0, 0, 0 } };

  LS_EACH_CHANNEL (c, format.channels)
    pixel.c[c] = format.sample == LS_U8    ? at[c]
                 : format.sample == LS_U16 ? ((LS_GLOBAL const uint16_t *) at)[c]
                                           : ((LS_GLOBAL const int32_t *) at)[c * step];
  return pixel;
}

LS_INLINE void
ls_store_pixel (const LsPlane *plane, int x, int y, LsPixel pixel)
{
  LsFormat format = plane->layout.format;
  LS_GLOBAL uint8_t *at = ls_pixel_at (plane, x, y);
  int step = format.sample == LS_WORKING ? plane->layout.pitch / 4 : 1;

  LS_EACH_CHANNEL (c, format.channels)
    {
      if (format.sample == LS_U8)
        at[c] = (uint8_t) pixel.c[c];
      else if (format.sample == LS_U16)
        ((LS_GLOBAL uint16_t *) at)[c] = (uint16_t) pixel.c[c];
      else
        ((LS_GLOBAL int32_t *) at)[c * step] = pixel.c[c];
    }
}

#endif
