/* Moving samples between interleaved memory and one vector for each channel. Nothing here touches
 * a byte beyond the pixels that it is asked for. */
#pragma once

#include "common/lanes.h"

#if LS_LANES > 4
/* Within each 16 bytes, spreads four 3-byte pixels over four words, or gathers them again. */
#define LS_SPREAD_TRIPLES(i, unused) (int) (0x80020100 + (i) % 4 * 0x030303)
#define LS_GATHER_TRIPLES(i, unused)                                                               \
  ((i) % 4 == 0 ? 0x04020100 : (i) % 4 == 1 ? 0x09080605 : 0x0e0d0c0a)
#define LS_WORDS_APART(i, unused) ((i) / 4 * 3 + (i) % 4)
#define LS_WORDS_TOGETHER(i, unused) (((i) / 3 * 4 + (i) % 3) % LS_LANES)
#define LS_SHUFFLE_BYTES(vector, f)                                                                \
  (LsInts) LS_X86 (shuffle_epi8) ((LsX86Ints) (vector), (LsX86Ints) (LsInts){ LS_EACH_LANE (f, 0) })
#endif

/* Reads a little-endian number of 1 to 4 bytes into each lane. */
LS_INLINE LsInts
ls_widen (const uint8_t *from, int size)
{
  if (size == 4)
    return ls_load (from);
#if LS_LANES == 16
  if (size == 1)
    return (LsInts) _mm512_cvtepu8_epi32 (_mm_loadu_si128 ((const void *) from));
  if (size == 2)
    return (LsInts) _mm512_cvtepu16_epi32 (_mm256_loadu_si256 ((const void *) from));

  LsInts words = (LsInts) _mm512_inserti32x4 (
      _mm512_castsi256_si512 (_mm256_loadu_si256 ((const void *) from)),
      _mm_loadu_si128 ((const void *) (from + 32)), 2);

  return LS_SHUFFLE_BYTES (LS_SHUFFLE (words, words, LS_WORDS_APART, 0), LS_SPREAD_TRIPLES);
#elif LS_LANES == 8
  if (size == 1)
    return (LsInts) _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const void *) from));
  if (size == 2)
    return (LsInts) _mm256_cvtepu16_epi32 (_mm_loadu_si128 ((const void *) from));

/* The upper half is loaded four bytes early, so that it ends with the last pixel. */
#define LS_SPREAD_HALVES(i, unused) (LS_SPREAD_TRIPLES (i, 0) + (i) / 4 * 0x040404)
  return LS_SHUFFLE_BYTES (_mm256_loadu2_m128i ((const void *) (from + 8), (const void *) from),
                           LS_SPREAD_HALVES);
#elif defined(LS_NEON)
  uint32_t four;

  if (size == 2)
    return (LsInts) vmovl_u16 ((uint16x4_t) vld1_u8 (from));
  /* The upper half is loaded four bytes early, so that it ends with the last pixel. */
  if (size == 3)
    return (LsInts) vqtbl1q_u8 (
        vcombine_u8 (vld1_u8 (from), vld1_u8 (from + 4)),
        (uint8x16_t) (LsWords){ 0x80020100, 0x80050403, 0x800c0706, 0x800f0e0d });
  memcpy (&four, from, sizeof four);
  return (LsInts) vqtbl1q_u8 ((uint8x16_t) vdupq_n_u32 (four),
                              (uint8x16_t) ((LsWords) LS_LANE_NUMBERS + 0x80808000));
#else
#define LS_READ_LANE(i, size)                                                                      \
  (from[(i) * (size)] | ((size) > 1 ? from[(i) * (size) + 1] << 8 : 0)                             \
   | ((size) > 2 ? from[(i) * (size) + 2] << 16 : 0))
  return (LsInts){ LS_EACH_LANE (LS_READ_LANE, size) };
#endif
}

/* The reverse, for lanes that hold no more than fits. */
LS_INLINE void
ls_narrow (uint8_t *to, int size, LsInts lanes)
{
  if (size == 4)
    {
      ls_store (to, lanes);
      return;
    }
#if LS_LANES == 16
  if (size == 1)
    _mm_storeu_si128 ((void *) to, _mm512_cvtepi32_epi8 ((__m512i) lanes));
  else if (size == 2)
    _mm256_storeu_si256 ((void *) to, _mm512_cvtepi32_epi16 ((__m512i) lanes));
  else
    {
      lanes = LS_SHUFFLE_BYTES (lanes, LS_GATHER_TRIPLES);
      lanes = LS_SHUFFLE (lanes, lanes, LS_WORDS_TOGETHER, 0);
      _mm256_storeu_si256 ((void *) to, _mm512_castsi512_si256 ((__m512i) lanes));
      _mm_storeu_si128 ((void *) (to + 32), _mm512_extracti32x4_epi32 ((__m512i) lanes, 2));
    }
#elif LS_LANES == 8
  if (size == 3)
    {
      lanes = LS_SHUFFLE_BYTES (lanes, LS_GATHER_TRIPLES);
      lanes = LS_SHUFFLE (lanes, lanes, LS_WORDS_TOGETHER, 0);
    }

  __m128i low = _mm256_castsi256_si128 ((__m256i) lanes);
  __m128i high = _mm256_extracti128_si256 ((__m256i) lanes, 1);
  __m128i shorts = _mm_packus_epi32 (low, high);

  if (size == 1)
    _mm_storel_epi64 ((void *) to, _mm_packus_epi16 (shorts, shorts));
  else if (size == 2)
    _mm_storeu_si128 ((void *) to, shorts);
  else
    {
      _mm_storeu_si128 ((void *) to, low);
      _mm_storel_epi64 ((void *) (to + 16), high);
    }
#elif defined(LS_NEON)
  LsWords order = size == 1   ? (LsWords){ 0x0c080400 }
                  : size == 2 ? (LsWords){ 0x05040100, 0x0d0c0908 }
                              : (LsWords){ 0x04020100, 0x09080605, 0x0e0d0c0a };
  LsLongs packed = (LsLongs) vqtbl1q_u8 ((uint8x16_t) lanes, (uint8x16_t) order);
  uint64_t eight = packed[0];
  uint32_t four = ((LsWords) packed)[size - 1];

  if (size > 1)
    memcpy (to, &eight, sizeof eight);
  if (size != 2)
    memcpy (to + 4 * (size - 1), &four, sizeof four);
#else
  for (int i = 0; i < LS_LANES; i++)
    {
      int32_t lane = lanes[i];
      memcpy (to + i * size, &lane, size);
    }
#endif
}

/* Four vectors' lanes of 0..255, one after another, as bytes. */
LS_INLINE void
ls_narrow_four (uint8_t *to, const LsInts lanes[4])
{
#ifdef LS_X86
#define LS_BY_VECTOR(i, unused) ((i) % (LS_LANES / 4) * 4 + (i) / (LS_LANES / 4))
  LsInts bytes = (LsInts) LS_X86 (packus_epi16) (
      LS_X86 (packs_epi32) ((LsX86Ints) lanes[0], (LsX86Ints) lanes[1]),
      LS_X86 (packs_epi32) ((LsX86Ints) lanes[2], (LsX86Ints) lanes[3]));

  ls_store (to, LS_SHUFFLE (bytes, bytes, LS_BY_VECTOR, 0));
#else
  LS_UNROLLED (k, 4)
    ls_narrow (to + k * LS_LANES, 1, lanes[k]);
#endif
}

/* Lane i holds the four channels' lanes i as bytes, each held to 0..255. */
LS_INLINE LsInts
ls_pack_channels (const LsInts channels[4])
{
#if LS_LANES > 4
#define LS_TRANSPOSE_BYTES(i, unused) (0x0c080400 + (i) % 4 * 0x01010101)
  LsX86Ints first = LS_X86 (packs_epi32) ((LsX86Ints) channels[0], (LsX86Ints) channels[1]);
  LsX86Ints second = LS_X86 (packs_epi32) ((LsX86Ints) channels[2], (LsX86Ints) channels[3]);

  return LS_SHUFFLE_BYTES (LS_X86 (packus_epi16) (first, second), LS_TRANSPOSE_BYTES);
#elif defined(LS_X86)
  __m128i bytes = _mm_packus_epi16 (_mm_packs_epi32 ((__m128i) channels[0], (__m128i) channels[2]),
                                    _mm_packs_epi32 ((__m128i) channels[1], (__m128i) channels[3]));
  __m128i pairs = _mm_unpacklo_epi8 (bytes, _mm_srli_si128 (bytes, 8));

  return (LsInts) _mm_unpacklo_epi16 (pairs, _mm_srli_si128 (pairs, 8));
#else
  LsWords bytes = { 0 };

  LS_UNROLLED (c, 4)
    bytes |= (LsWords) ls_min_ints (ls_max_ints (channels[c], ls_ints (0)), ls_ints (255)) << 8 * c;
  return (LsInts) bytes;
#endif
}

#define LS_EVERY_OTHER(i, first) (2 * (i) + (first))
#define LS_ALTERNATE(i, half) ((i) / 2 + (i) % 2 * LS_LANES + (half) * (LS_LANES / 2))

LS_INLINE void
ls_unzip_pair (LsInts *a, LsInts *b)
{
  LsInts even = LS_SHUFFLE (*a, *b, LS_EVERY_OTHER, 0);

  *b = LS_SHUFFLE (*a, *b, LS_EVERY_OTHER, 1);
  *a = even;
}

LS_INLINE void
ls_zip_pair (LsInts *a, LsInts *b)
{
  LsInts first = LS_SHUFFLE (*a, *b, LS_ALTERNATE, 0);

  *b = LS_SHUFFLE (*a, *b, LS_ALTERNATE, 1);
  *a = first;
}

/* Three is prime to the number of lanes, so a channel's samples all lie in different lanes: two
 * blends collect them and one permutation puts them in order. Lane i of vector k holds channel
 * (k * LS_LANES + i) % 3. */
#define LS_HOLDS(i, k, channel) (((k) *LS_LANES + (i)) % 3 == (channel))
#define LS_TAKE_SECOND(i, channel) ((i) + LS_HOLDS (i, 1, channel) * LS_LANES)
#define LS_TAKE_THIRD(i, channel) ((i) + LS_HOLDS (i, 2, channel) * LS_LANES)
#define LS_TAKE_GREEN(i, k) ((i) + LS_HOLDS (i, k, 1) * LS_LANES)
#define LS_TAKE_BLUE(i, k) ((i) + LS_HOLDS (i, k, 2) * LS_LANES)
#define LS_LANE_OF_PIXEL(i, channel) ((3 * (i) + (channel)) % LS_LANES)
#define LS_PIXEL_OF_LANE(i, channel) (((i) + LS_LANES - (channel)) * 11 % LS_LANES) /* 11 = 1/3 */
#define LS_BLEND_THREE(a, b, c, second, third, argument)                                           \
  LS_SHUFFLE (LS_SHUFFLE (a, b, second, argument), c, third, argument)

/* Turns count (1 to 4) consecutive vectors of interleaved values into one vector for each of the
 * count phases. */
LS_INLINE void
ls_unzip (LsInts v[4], int count)
{
  if (count == 2)
    ls_unzip_pair (&v[0], &v[1]);
  else if (count == 3)
    {
      LsInts red = LS_BLEND_THREE (v[0], v[1], v[2], LS_TAKE_SECOND, LS_TAKE_THIRD, 0);
      LsInts green = LS_BLEND_THREE (v[0], v[1], v[2], LS_TAKE_SECOND, LS_TAKE_THIRD, 1);
      LsInts blue = LS_BLEND_THREE (v[0], v[1], v[2], LS_TAKE_SECOND, LS_TAKE_THIRD, 2);

      v[0] = LS_SHUFFLE (red, red, LS_LANE_OF_PIXEL, 0);
      v[1] = LS_SHUFFLE (green, green, LS_LANE_OF_PIXEL, 1);
      v[2] = LS_SHUFFLE (blue, blue, LS_LANE_OF_PIXEL, 2);
    }
  else if (count == 4)
    {
      ls_unzip_pair (&v[0], &v[1]);
      ls_unzip_pair (&v[2], &v[3]);
      ls_unzip_pair (&v[0], &v[2]);
      ls_unzip_pair (&v[1], &v[3]);
    }
}

LS_INLINE void
ls_zip (LsInts v[4], int count)
{
  if (count == 2)
    ls_zip_pair (&v[0], &v[1]);
  else if (count == 3)
    {
      LsInts red = LS_SHUFFLE (v[0], v[0], LS_PIXEL_OF_LANE, 0);
      LsInts green = LS_SHUFFLE (v[1], v[1], LS_PIXEL_OF_LANE, 1);
      LsInts blue = LS_SHUFFLE (v[2], v[2], LS_PIXEL_OF_LANE, 2);

      v[0] = LS_BLEND_THREE (red, green, blue, LS_TAKE_GREEN, LS_TAKE_BLUE, 0);
      v[1] = LS_BLEND_THREE (red, green, blue, LS_TAKE_GREEN, LS_TAKE_BLUE, 1);
      v[2] = LS_BLEND_THREE (red, green, blue, LS_TAKE_GREEN, LS_TAKE_BLUE, 2);
    }
  else if (count == 4)
    {
      ls_zip_pair (&v[0], &v[2]);
      ls_zip_pair (&v[1], &v[3]);
      ls_zip_pair (&v[0], &v[1]);
      ls_zip_pair (&v[2], &v[3]);
    }
}
