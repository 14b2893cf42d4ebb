/* OpenCL lets a quotient or a root be three units in the last place off. These step such an
 * estimate to the correctly rounded result, by the exact remainder, which is small enough to
 * survive 32-bit overflow. Zeros, infinities, NaNs and denormals keep their estimate.
 *
 * Whoever includes this provides ls_bits() and ls_from_bits(). */
#pragma once

LS_INLINE int
ls_exponent (float value)
{
  return ls_bits (value) >> 23 & 255;
}

LS_INLINE uint32_t
ls_mantissa (float value)
{
  return (ls_bits (value) & 0x007fffff) | 0x00800000;
}

LS_INLINE int
ls_is_normal (float value)
{
  return ls_exponent (value) > 0 && ls_exponent (value) < 255;
}

/* The estimate in units of the last place of a float with this exponent, which is within one of
 * its own. */
LS_INLINE uint32_t
ls_in_last_places (float estimate, int exponent)
{
  return ls_mantissa (estimate) << (ls_exponent (estimate) - exponent + 1) >> 1;
}

LS_INLINE float
ls_round_quotient (float dividend, float divisor, float estimate)
{
  int32_t unit = (int32_t) ls_mantissa (divisor);
  int under_one = ls_mantissa (dividend) < ls_mantissa (divisor);
  int exponent = ls_exponent (dividend) - ls_exponent (divisor) + 127 - under_one;

  if (!ls_is_normal (dividend) || !ls_is_normal (divisor) || !ls_is_normal (estimate)
      || exponent < 1 || exponent > 254)
    return estimate;

  uint32_t quotient = ls_in_last_places (estimate, exponent);
  int32_t left_over = (int32_t) ((ls_mantissa (dividend) << (23 + under_one)) - quotient * unit);

  for (; 2 * left_over > unit; quotient++)
    left_over -= unit;
  for (; 2 * left_over < -unit; quotient--)
    left_over += unit;
  return ls_from_bits ((ls_bits (estimate) & 0x80000000) + ((exponent - 1) << 23) + quotient);
}

LS_INLINE float
ls_round_root (float value, float estimate)
{
  if (!ls_is_normal (value) || value < 0)
    return estimate;

  int exponent = (ls_exponent (value) + 127) >> 1;
  int32_t root = (int32_t) ls_in_last_places (estimate, exponent);
  int32_t left_over = (int32_t) ((ls_mantissa (value) << (24 - (ls_exponent (value) & 1)))
                                 - (uint32_t) root * (uint32_t) root);

  for (; left_over > root; root++)
    left_over -= 2 * root + 1;
  for (; left_over <= -root; root--)
    left_over += 2 * root - 1;
  return ls_from_bits (((exponent - 1) << 23) + root);
}
