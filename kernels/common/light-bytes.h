/* The sRGB curve for averaging 8-bit samples in 16-bit fixed point, where a vector holds twice as
 * many as it does floats. Decoding is within 0.11 of a level, and encoding within 0.21.
 *
 * Samples come times 256. In linear light, white is nominally LS_FIXED_WHITE: the curve's straight
 * part then has a slope of 13, and the darkest level is 20 units. */
#pragma once

#include "common/lanes.h"

#define LS_FIXED_WHITE 64878

#ifdef LS_ISA
#include "common/cpu/shorts.h"
#else

typedef uint32_t LsShorts;

LS_INLINE LsShorts
ls_shorts (uint32_t value)
{
  return value;
}

LS_INLINE LsShorts
ls_multiply_high (LsShorts a, LsShorts b)
{
  return a * b >> 16;
}

LS_INLINE LsShorts
ls_excess (LsShorts value, uint32_t limit)
{
  /* Signed, since Oclgrind lacks the saturating subtraction that the plain form compiles to. */
  int excess = (int) value - (int) limit;

  return excess > 0 ? (LsShorts) excess : 0;
}

LS_INLINE LsShorts
ls_octaves (LsShorts value)
{
  return (LsShorts) (ls_bits ((float) value) >> 10) - (135 << 13);
}

#endif

LS_INLINE LsShorts
ls_decode_fixed (LsShorts sample)
{
  LsShorts above = ls_excess (sample, 2624);
  LsShorts curve = 34100 - ls_multiply_high (above, ls_shorts (7990));

  curve = 40205 + ls_multiply_high (above, curve);
  return ls_multiply_high (sample, ls_shorts (5042))
         + ls_multiply_high (above, ls_multiply_high (above, curve));
}

/* A sample as 15 bits, decoded or as it is, so that two can be added. */
LS_INLINE LsShorts
ls_byte_value (LsShorts sample, int linear)
{
  return linear ? (ls_decode_fixed (sample) + 1) >> 1 : sample >> 1;
}

/* Gives a whole sample. Above the straight part, the curve is a quartic in a logarithm, and that is
 * a float's own bits with a cubic to bend each octave. */
LS_INLINE LsShorts
ls_encode_fixed (LsShorts linear)
{
  LsShorts above = ls_excess (linear, 203);
  LsShorts octaves = ls_octaves (above + 300);
  LsShorts part = octaves << 3 & 0xffff;
  LsShorts bend = 3464 - ls_multiply_high (part, 4768 - ls_multiply_high (part, ls_shorts (1304)));
  LsShorts logarithm = octaves + ls_multiply_high (part, bend);
  LsShorts curve =
      19109 + ls_multiply_high (ls_multiply_high (logarithm, logarithm), ls_shorts (25252));

  curve = ls_multiply_high (logarithm, 19032 + ls_multiply_high (logarithm, curve));
  return (curve + (linear - above) * 13 - 420) >> 8;
}
