/* 8-bit samples in 16-bit lanes, left interleaved: twice the samples to an instruction, and no
 * shuffles, for filters that treat every channel alike. */
#pragma once

#include "cpu/vectors.h"

#define LS_SHORT_LANES (2 * LS_LANES)

typedef uint8_t LsBytes __attribute__ ((vector_size (LS_SHORT_LANES)));

LS_INLINE LsShorts
ls_load_shorts (const uint16_t *from)
{
  return (LsShorts) ls_load (from);
}

LS_INLINE LsShorts
ls_shorts (uint16_t value)
{
  return (LsShorts){ 0 } + value;
}

LS_INLINE LsShorts
ls_widen_bytes (const uint8_t *from)
{
  LsBytes bytes;

  memcpy (&bytes, from, sizeof bytes);
#if LS_LANES == 16
  return (LsShorts) _mm512_cvtepu8_epi16 ((__m256i) bytes);
#elif LS_LANES == 8
  return (LsShorts) _mm256_cvtepu8_epi16 ((__m128i) bytes);
#else
  return __builtin_convertvector(bytes, LsShorts);
#endif
}

/* For lanes of at most 255. */
LS_INLINE void
ls_narrow_bytes (uint8_t *to, LsShorts shorts)
{
#if LS_LANES == 8
  LsBytes bytes = (LsBytes) _mm_packus_epi16 (_mm256_castsi256_si128 ((__m256i) shorts),
                                              _mm256_extracti128_si256 ((__m256i) shorts, 1));
#else
  LsBytes bytes = __builtin_convertvector(shorts, LsBytes);
#endif

  memcpy (to, &bytes, sizeof bytes);
}

/* Writes no more than count. */
LS_INLINE void
ls_narrow_some_bytes (uint8_t *to, int count, LsShorts shorts)
{
  uint8_t bytes[LS_SHORT_LANES];

  if (count >= LS_SHORT_LANES)
    ls_narrow_bytes (to, shorts);
  else
    {
      ls_narrow_bytes (bytes, shorts);
      memcpy (to, bytes, count);
    }
}

/* The upper half of each product. */
LS_INLINE LsShorts
ls_multiply_high (LsShorts a, LsShorts b)
{
#ifdef LS_X86
  return (LsShorts) LS_X86 (mulhi_epu16) ((LsX86Ints) a, (LsX86Ints) b);
#else
  for (int i = 0; i < LS_SHORT_LANES; i++)
    a[i] = (uint32_t) a[i] * b[i] >> 16;
  return a;
#endif
}

/* a * a + b * b of signed lanes, in an order that ls_join_halves() undoes. */
LS_INLINE void
ls_sum_of_squares (LsShorts a, LsShorts b, LsInts halves[2])
{
#ifdef LS_X86
  LsX86Ints low = LS_X86 (unpacklo_epi16) ((LsX86Ints) a, (LsX86Ints) b);
  LsX86Ints high = LS_X86 (unpackhi_epi16) ((LsX86Ints) a, (LsX86Ints) b);

  halves[0] = (LsInts) LS_X86 (madd_epi16) (low, low);
  halves[1] = (LsInts) LS_X86 (madd_epi16) (high, high);
#else
  for (int half = 0; half < 2; half++)
    {
      LsInts x = (LsInts) ((LsWords) a << (16 - 16 * half)) >> 16;
      LsInts y = (LsInts) ((LsWords) b << (16 - 16 * half)) >> 16;

      halves[half] = x * x + y * y;
    }
#endif
}

/* For lanes of 0..32767. */
LS_INLINE LsShorts
ls_join_halves (const LsInts halves[2])
{
#ifdef LS_X86
  return (LsShorts) LS_X86 (packs_epi32) ((LsX86Ints) halves[0], (LsX86Ints) halves[1]);
#else
  return (LsShorts) (halves[0] | halves[1] << 16);
#endif
}
