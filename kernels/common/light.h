/* The sRGB curve, both ways, from adds and multiplies alone: no device's pow() is trusted to round
 * as another's does, and a table of samples would need a gather.
 *
 * A power of m * 2^e is a polynomial in m times a table entry for e. The polynomials are minimax
 * fits over 1 <= m < 2, in m - 1.5; the last digits of ls_encode()'s are chosen so that every
 * 16-bit linear sample lands on the right 8-bit value. */
#pragma once

#include "common/light-bytes.h"

/* 2^(5e/12) and 2^(2e/5) for e = -15..0, which is indexed by a float's low exponent bits. */
LS_TABLE float ls_encode_octaves[16] = { 0.0131390065f, 0.0175384695f, 0.0234110481f, 0.03125f,
                                         0.0417137454f, 0.0556811699f, 0.0743254447f, 0.0992125657f,
                                         0.132432887f,  0.176776695f,  0.235968578f,  0.314980262f,
                                         0.420448208f,  0.561231024f,  0.749153538f,  1.0f };
LS_TABLE float ls_decode_octaves[16] = { 0.015625f,     0.0206173111f, 0.0272047051f, 0.0358968236f,
                                         0.0473661427f, 0.0625f,       0.0824692444f, 0.10881882f,
                                         0.143587294f,  0.189464571f,  0.25f,         0.329876978f,
                                         0.435275282f,  0.574349177f,  0.757858283f,  1.0f };

LS_INLINE LsFloats
ls_centred_mantissa (LsFloats value)
{
  return ls_from_bits ((ls_bits (value) & 0x007fffff) | 0x3f800000) - 1.5f;
}

/* How many times a value must be divided by 2^period to fall under 2; 0 for one that is there. */
LS_INLINE LsInts
ls_periods_above_one (LsFloats value, int period)
{
  LsInts exponent = (ls_bits (ls_at_least (value, 1.0f)) >> 23) - 127;

  return ((exponent + (period - 1)) * (65536 / period + 1)) >> 16;
}

LS_INLINE LsFloats
ls_encode_as (LsFloats linear, int unbounded)
{
  LsFloats m = ls_centred_mantissa (linear);
  LsFloats m2 = m * m;
  LsFloats tail = (m * -0.00962592439f + 0.0225090596f) * m + -0.063956682f
                  + m2 * m * ((m * 0.00156488733f + -0.00274351598f) * m + 0.00455271465f);
  LsFloats power = (m * 0.3289035f + m2 * tail) + 1.18405349f;
  LsInts periods = unbounded ? ls_periods_above_one (linear, 12) : ls_ints (0);
  LsFloats octave = ls_look_up (ls_encode_octaves, (ls_bits (linear) >> 23) - periods * 12);
  LsFloats curved = power * ls_from_bits (ls_bits (octave) + periods * (5 << 23)) * 1.055f - 0.055f;

  if (unbounded)
    curved = ls_select (linear < INFINITY, curved, linear);
  return ls_select (linear > 0.0031308f, curved, linear * 12.92f);
}

LS_INLINE LsFloats
ls_decode_as (LsFloats encoded, int unbounded)
{
  LsFloats base = (encoded + 0.055f) * (1.0f / 1.055f);
  LsFloats m = ls_centred_mantissa (base);
  LsFloats m2 = m * m;
  LsFloats tail = (m * -0.00960089535f + 0.022308866f) * m + -0.0627274253f
                  + m2 * m * ((m * 0.00157894316f + -0.00276177859f) * m + 0.00456210568f);
  LsFloats power = (m * 0.313620899f + m2 * tail) + 1.17607905f;
  LsInts periods = unbounded ? ls_periods_above_one (base, 5) : ls_ints (0);
  LsFloats octave = ls_look_up_late (ls_decode_octaves, (ls_bits (base) >> 23) - periods * 5);
  LsFloats curved = power * ls_from_bits (ls_bits (octave) + periods * (2 << 23)) * (base * base);

  return ls_select (encoded > 0.04045f, curved, encoded * (1.0f / 12.92f));
}

/* Values below 0 continue the straight part. Above 1 the curve goes on if unbounded is set, which
 * changes nothing under 2 and so is seldom paid for. */
LS_INLINE LsFloats
ls_encode (LsFloats linear, int unbounded)
{
  return unbounded && ls_any_unlikely (linear >= 2.0f) ? ls_encode_as (linear, 1)
                                                       : ls_encode_as (linear, 0);
}

LS_INLINE LsFloats
ls_decode (LsFloats encoded, int unbounded)
{
  return unbounded && ls_any_unlikely (encoded >= 2.0f) ? ls_decode_as (encoded, 1)
                                                        : ls_decode_as (encoded, 0);
}

/* The pair for averaging 8-bit samples, at a third of the work. They take and give samples of
 * 0..255. Decoding is that of fixed point, so that sums of its values can be exact. Encoding is
 * within 0.05 of a level. */
#define LS_ROUGH_WHITE (LS_FIXED_WHITE / 65536.0f)

LS_INLINE LsFloats
ls_decode_roughly (LsInts sample)
{
  return ls_to_floats ((LsInts) ls_byte_value ((LsShorts) (sample << 8), 1)) * 0x1p-15f;
}

/* A vector's lanes have room for two channels. */
LS_INLINE void
ls_decode_color_roughly (const LsInts samples[3], LsFloats values[3])
{
#ifdef LS_ISA
  LsInts both = (LsInts) ls_byte_value ((LsShorts) (samples[0] | samples[2] << 16) << 8, 1);

  values[0] = ls_to_floats (both & 0xffff) * 0x1p-15f;
  values[2] = ls_to_floats (both >> 16) * 0x1p-15f;
#else
  values[0] = ls_decode_roughly (samples[0]);
  values[2] = ls_decode_roughly (samples[2]);
#endif
  values[1] = ls_decode_roughly (samples[1]);
}

LS_INLINE LsFloats
ls_encode_roughly (LsFloats linear)
{
  const float scale = 1.055f * 255 * 1.00421345f; /* the last is white to the power -5/12 */
  LsFloats m = ls_centred_mantissa (linear);
  LsFloats power = (m * (0.328667494f * scale) + 1.18413426f * scale)
                   + m * m * (m * (0.0247879461f * scale) + -0.0665138846f * scale);
  LsFloats curved = power * ls_look_up (ls_encode_octaves, ls_bits (linear) >> 23) - 0.055f * 255;

  return ls_select (linear > 0.0031308f * LS_ROUGH_WHITE, curved,
                    linear * (12.92f * 255 / LS_ROUGH_WHITE));
}
