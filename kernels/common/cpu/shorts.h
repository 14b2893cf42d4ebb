/* 8-bit samples in 16-bit lanes, left interleaved: twice the samples to an instruction, and no
 * shuffles, for filters that treat every channel alike. */
#pragma once

#include "common/lanes.h"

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
#elif defined(LS_NEON)
  return (LsShorts) vmovl_u8 ((uint8x8_t) bytes);
#else
  return __builtin_convertvector(bytes, LsShorts);
#endif
}

/* Each byte times 256. */
LS_INLINE LsShorts
ls_widen_bytes_high (const uint8_t *from)
{
#if LS_LANES == 8
#define LS_RAISE_BYTES(i, unused) (int) (0x01800080 + (i) *0x02000200)
  return (LsShorts) _mm256_shuffle_epi8 (
      _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const void *) from)),
      (__m256i) (LsInts){ LS_EACH_LANE (LS_RAISE_BYTES, 0) });
#elif defined(LS_X86) && LS_LANES == 4
  return (LsShorts) _mm_unpacklo_epi8 (_mm_setzero_si128 (), _mm_loadl_epi64 ((const void *) from));
#elif defined(LS_NEON)
  return (LsShorts) vshll_n_u8 (vld1_u8 (from), 8);
#else
  return ls_widen_bytes (from) << 8;
#endif
}

/* Signed lanes, in their order. */
LS_INLINE void
ls_widen_shorts (LsShorts shorts, LsInts halves[2])
{
#if LS_LANES == 16
  halves[0] = (LsInts) _mm512_cvtepi16_epi32 (_mm512_castsi512_si256 ((__m512i) shorts));
  halves[1] = (LsInts) _mm512_cvtepi16_epi32 (_mm512_extracti64x4_epi64 ((__m512i) shorts, 1));
#elif LS_LANES == 8
  halves[0] = (LsInts) _mm256_cvtepi16_epi32 (_mm256_castsi256_si128 ((__m256i) shorts));
  halves[1] = (LsInts) _mm256_cvtepi16_epi32 (_mm256_extracti128_si256 ((__m256i) shorts, 1));
#else
  typedef int16_t Signed LS_VECTOR;
  typedef int32_t Wide __attribute__ ((vector_size (2 * LS_VECTOR_SIZE)));
  Wide wide = __builtin_convertvector((Signed) shorts, Wide);

  memcpy (halves, &wide, sizeof wide);
#endif
}

/* For lanes that are even. */
LS_INLINE LsShorts
ls_mean (LsShorts a, LsShorts b)
{
#ifdef LS_X86
  return (LsShorts) LS_X86 (avg_epu16) ((LsX86Ints) a, (LsX86Ints) b);
#elif defined(LS_NEON)
  return (LsShorts) vhaddq_u16 ((uint16x8_t) a, (uint16x8_t) b);
#else
  return a / 2 + b / 2;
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

LS_INLINE void
ls_narrow_byte_pair (uint8_t *to, LsShorts first, LsShorts second)
{
#if LS_LANES == 8
  ls_store (to, (LsInts) _mm256_permute4x64_epi64 (
                    _mm256_packus_epi16 ((__m256i) first, (__m256i) second), 0xd8));
#else
  ls_narrow_bytes (to, first);
  ls_narrow_bytes (to + LS_SHORT_LANES, second);
#endif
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
#elif defined(LS_NEON)
  uint16x8_t x = (uint16x8_t) a, y = (uint16x8_t) b;

  return (LsShorts) vuzp2q_u16 ((uint16x8_t) vmull_u16 (vget_low_u16 (x), vget_low_u16 (y)),
                                (uint16x8_t) vmull_high_u16 (x, y));
#else
  for (int i = 0; i < LS_SHORT_LANES; i++)
    a[i] = (uint32_t) a[i] * b[i] >> 16;
  return a;
#endif
}

/* How far each lane is above the limit, if at all. */
LS_INLINE LsShorts
ls_excess (LsShorts value, uint16_t limit)
{
#ifdef LS_X86
  return (LsShorts) LS_X86 (subs_epu16) ((LsX86Ints) value, (LsX86Ints) ls_shorts (limit));
#elif defined(LS_NEON)
  return (LsShorts) vqsubq_u16 ((uint16x8_t) value, (uint16x8_t) ls_shorts (limit));
#else
  return (value - limit) & (LsShorts) (value > limit);
#endif
}

/* For lanes of 256 or more: their octaves above 256, and the share of the next, in 8192ths. */
LS_INLINE LsShorts
ls_octaves (LsShorts value)
{
  LsWords even = (LsWords) ls_to_floats ((LsInts) value & 0xffff) >> 10;
  LsWords odd = (LsWords) ls_to_floats ((LsInts) ((LsWords) value >> 16)) << 6;

#if LS_LANES == 8
  return (LsShorts) _mm256_blend_epi16 ((__m256i) even, (__m256i) odd, 0xaa) + 8192;
#else
  return (LsShorts) ((even & 0xffff) | (odd & 0xffff0000)) + 8192;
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
#elif defined(LS_NEON)
  int16x8_t x = (int16x8_t) a, y = (int16x8_t) b;
  int16x4_t low_x = vget_low_s16 (x), low_y = vget_low_s16 (y);

  halves[0] = (LsInts) vmlal_s16 (vmull_s16 (low_x, low_x), low_y, low_y);
  halves[1] = (LsInts) vmlal_high_s16 (vmull_high_s16 (x, x), y, y);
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
#elif defined(LS_NEON)
  return (LsShorts) vuzp1q_u16 ((uint16x8_t) halves[0], (uint16x8_t) halves[1]);
#else
  return (LsShorts) (halves[0] | halves[1] << 16);
#endif
}

/* a * first + b * second of signed lanes, in an order that ls_order_halves() undoes. */
LS_INLINE void
ls_weigh_pair (LsShorts a, LsShorts b, int16_t first, int16_t second, LsInts halves[2])
{
#ifdef LS_X86
  LsX86Ints weights = (LsX86Ints) ls_ints ((uint16_t) first | second * 65536);

  halves[0] = (LsInts) LS_X86 (madd_epi16) (LS_X86 (unpacklo_epi16) ((LsX86Ints) a, (LsX86Ints) b),
                                            weights);
  halves[1] = (LsInts) LS_X86 (madd_epi16) (LS_X86 (unpackhi_epi16) ((LsX86Ints) a, (LsX86Ints) b),
                                            weights);
#elif defined(LS_NEON)
  int16x8_t x = (int16x8_t) a, y = (int16x8_t) b;

  halves[0] =
      (LsInts) vmlal_n_s16 (vmull_n_s16 (vget_low_s16 (x), first), vget_low_s16 (y), second);
  halves[1] = (LsInts) vmlal_high_n_s16 (vmull_high_n_s16 (x, first), y, second);
#else
  for (int i = 0; i < LS_SHORT_LANES; i++)
    halves[i / LS_LANES][i % LS_LANES] = (int16_t) a[i] * first + (int16_t) b[i] * second;
#endif
}

/* Of each eight lanes, the first half holds four and the second the rest. */
LS_INLINE void
ls_order_halves (LsInts halves[2])
{
#define LS_FROM_HALVES(i, first)                                                                   \
  (((first) + (i)) / 4 % 2 * LS_LANES + ((first) + (i)) / 8 * 4 + (i) % 4)
  LsInts first = LS_SHUFFLE (halves[0], halves[1], LS_FROM_HALVES, 0);

  halves[1] = LS_SHUFFLE (halves[0], halves[1], LS_FROM_HALVES, LS_LANES);
  halves[0] = first;
}

/* factor * (a - b) for each byte of two vectors, in an order that ls_join_bytes() undoes. */
LS_INLINE void
ls_subtract_bytes (LsInts a, LsInts b, uint8_t factor, LsShorts halves[2])
{
#ifdef LS_X86
  LsX86Ints pairs[2] = { LS_X86 (unpacklo_epi8) ((LsX86Ints) a, (LsX86Ints) b),
                         LS_X86 (unpackhi_epi8) ((LsX86Ints) a, (LsX86Ints) b) };

  LS_UNROLLED (i, 2)
#if LS_LANES > 4
    halves[i] = (LsShorts) LS_X86 (maddubs_epi16) (
        pairs[i], (LsX86Ints) ls_shorts (factor | (uint8_t) -factor << 8));
#else
    halves[i] = (((LsShorts) pairs[i] & 255) - ((LsShorts) pairs[i] >> 8)) * factor;
#endif
#elif defined(LS_NEON)
  uint8x16_t x = (uint8x16_t) a, y = (uint8x16_t) b;

  halves[0] = (LsShorts) vsubl_u8 (vget_low_u8 (x), vget_low_u8 (y)) * factor;
  halves[1] = (LsShorts) vsubl_high_u8 (x, y) * factor;
#else
  halves[0] = (((LsShorts) a & 255) - ((LsShorts) b & 255)) * factor;
  halves[1] = (((LsShorts) a >> 8) - ((LsShorts) b >> 8)) * factor;
#endif
}

/* For lanes of 0..32767, which are held to 255. */
LS_INLINE LsInts
ls_join_bytes (const LsShorts halves[2])
{
#ifdef LS_X86
  return (LsInts) LS_X86 (packus_epi16) ((LsX86Ints) halves[0], (LsX86Ints) halves[1]);
#elif defined(LS_NEON)
  return (LsInts) vqmovn_high_u16 (vqmovn_u16 ((uint16x8_t) halves[0]), (uint16x8_t) halves[1]);
#else
  return (LsInts) (((halves[0] | (LsShorts) (halves[0] > 255)) & 255)
                   | (halves[1] | (LsShorts) (halves[1] > 255)) << 8);
#endif
}
