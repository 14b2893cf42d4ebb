/* Which way an encoded 16-bit sample rounds, where it is too near a half for a float to tell.
 * Numbers are sums of two floats here, which hold about 46 bits. */
#pragma once

#include "common/lanes.h"

typedef struct
{
  LsFloats high, low;
} LsDoubleFloat;

LS_INLINE LsDoubleFloat
ls_double_float (LsFloats high, float low)
{
  LsDoubleFloat number = { high, ls_floats (low) };

  return number;
}

/* So short that the product of two is exact, and so is that of what they leave. */
LS_INLINE LsFloats
ls_veltkamp_split (LsFloats value)
{
  LsFloats spread = value * 4097.0f;

  return spread - (spread - value);
}

LS_INLINE LsDoubleFloat
ls_double_multiply (LsDoubleFloat a, LsDoubleFloat b)
{
  LsFloats a1 = ls_veltkamp_split (a.high), a2 = a.high - a1;
  LsFloats b1 = ls_veltkamp_split (b.high), b2 = b.high - b1;
  LsDoubleFloat product = ls_double_float (a.high * b.high, 0);

  product.low = a1 * b1 - product.high + a1 * b2 + a2 * b1 + a2 * b2;
  product.low += a.high * b.low + a.low * b.high;
  return product;
}

LS_INLINE LsFloats
ls_double_subtract (LsDoubleFloat a, LsDoubleFloat b)
{
  return (a.high - b.high) + (a.low - b.low);
}

/* value times scale is the sample in 65535ths, still linear if that is set. Once encoded, it lies
 * near below + 1/2. Gives the nearer whole number.
 *
 * The straight part reaches that tie where 323 x = 25 tie, and the curve where
 * (x / 65535)^5 = ((40 tie + 144177) / 2765577)^12. Both sides of that are scaled by powers of two,
 * which leaves the constant (2^21 / 2765577)^12 (65535 / 65536)^5. */
LS_INLINE LsInts
ls_settle_tie (LsFloats value, float scale, int linear, LsInts below)
{
  LsDoubleFloat x =
      ls_double_multiply (ls_double_float (value, 0), ls_double_float (ls_floats (scale), 0));
  LsFloats tie = ls_to_floats (below) + 0.5f;
  LsFloats beyond = ls_double_subtract (x, ls_double_float (tie, 0));

  if (linear)
    {
      LsFloats straight =
          ls_double_subtract (ls_double_multiply (x, ls_double_float (ls_floats (323), 0)),
                              ls_double_float (tie * 25.0f, 0));
      LsDoubleFloat base = ls_double_float ((tie * 40.0f + 144177.0f) * 0x1p-21f, 0);
      LsDoubleFloat share = { x.high * 0x1p-16f, x.low * 0x1p-16f };
      LsDoubleFloat square = ls_double_multiply (share, share),
                    power = ls_double_multiply (ls_double_multiply (base, base), base);

      power = ls_double_multiply (power, power);
      power = ls_double_multiply (ls_double_multiply (power, power),
                                  ls_double_float (ls_floats (0.0361490361f), -4.70697759e-10f));
      beyond =
          ls_select (x.high > 0.0031308f * 65535,
                     ls_double_subtract (
                         ls_double_multiply (ls_double_multiply (square, square), share), power),
                     straight);
    }
  return ls_select_ints (beyond < 0.0f, below, below + 1);
}
