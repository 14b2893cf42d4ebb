/* Noise: a random number, times the amount, added to each encoded colour sample.
 *
 * Philox is keyed by the seed, and counts (x / 2, 0, y, 0). So row y is what cuRAND calls
 * subsequence y, and pixel x owns words 2 x and 2 x + 1 of it. Each colour takes 21 of those bits.
 */
#pragma once

#include "common/encoded.h"
#include "noise/philox.h"

enum
{
  LS_NOISE_GAUSSIAN,
  LS_NOISE_UNIFORM,
};

typedef struct
{
  float amount;
  int distribution;
  int gray;
  uint32_t seed;
} LsNoise;

/* Evenly spread over -1..1, without either end. */
LS_INLINE LsFloats
ls_noise_uniform (LsWords first, LsWords second, int color)
{
  LsWords bits = color == 0 ? first : color == 1 ? second : first << 21 | (second & 1023) << 11;

  return ls_to_floats ((LsInts) bits >> 10 | 1) * (1.0f / (1 << 21));
}

/* -log2(1 - u^2), as an exponent and a minimax polynomial. */
LS_INLINE LsFloats
ls_noise_rarity (LsFloats u)
{
  LsInts bits = ls_bits ((1.0f - u) * (1.0f + u));
  LsFloats m = ls_from_bits ((bits & 0x007fffff) | 0x3f800000) - 1.0f;

  return (ls_to_floats (127 - (bits >> 23)) - m * 1.4390139f)
         - ((m * -0.0847615012f + 0.325583825f) * m + -0.679938248f) * (m * m);
}

/* The standard normal number of the same quantile as u, sqrt(2) erfinv(u), to within 0.0003. It is
 * u times a minimax polynomial in w, its rarity. */
LS_INLINE LsFloats
ls_noise_normal (LsFloats u, LsFloats w)
{
  LsFloats w2 = w * w;
  LsFloats high = ((w * 5.34323963e-08f + -4.14958365e-06f) * w + 0.000127933142f) * w2
                  + (w * -0.0018926853f + 0.00946222321f);

  return (high * w2 + (w * 0.226438578f + 1.25312688f)) * u;
}

/* A sample's encoded value, with the random number z added. */
LS_INLINE LsFloats
ls_noise_add (LsInts sample, LsFloats z, LsFormat format, float amount)
{
  return ls_encoded_value (sample, format) + z * (amount * ls_encoded_white (format));
}

#ifndef LS_ISA

/* The words of the pixels 2 pair and 2 pair + 1. */
LS_INLINE LsPhilox
ls_noise_words (int pair, int y, LsNoise noise)
{
  LsPhilox counter = { { (uint32_t) pair, 0, (uint32_t) y, 0 } };

  return ls_philox (counter, noise.seed, 0);
}

LS_INLINE LsPixel
ls_noise_pixel (LsPixel pixel, LsPhilox words, int odd, LsFormat format, LsNoise noise)
{
  LsFloats z = 0;

  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      if (c == 0 || !noise.gray)
        {
          z = ls_noise_uniform ((uint32_t) (odd ? words.w[2] : words.w[0]),
                                (uint32_t) (odd ? words.w[3] : words.w[1]), c);
          if (noise.distribution == LS_NOISE_GAUSSIAN)
            z = ls_noise_normal (z, ls_noise_rarity (z));
        }
      pixel.c[c] = ls_encoded_sample (ls_noise_add (pixel.c[c], z, format, noise.amount), format);
    }
  return pixel;
}

#endif

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_noise);
#endif
