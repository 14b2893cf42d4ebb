/* A key is a bin's votes, inverted, above a tag that tells the bin. So the least key belongs to
 * the fullest bin, and on a tie to the darker one. Keys are 16, 32 or 64 bits wide, the narrowest
 * that holds the window's votes; the width is a constant wherever these are inlined.
 *
 * The tag of a 16-bit key only tells the group of eight bins. The lane tells the rest. */
#pragma once

#include "common/cpu/vectors.h"

LS_INLINE LsInts
keys_add (LsInts a, LsInts b, int bits)
{
  return bits == 16   ? (LsInts) ((LsShorts) a + (LsShorts) b)
         : bits == 32 ? (LsInts) ((LsWords) a + (LsWords) b)
                      : (LsInts) ((LsLongs) a + (LsLongs) b);
}

LS_INLINE LsInts
keys_subtract (LsInts a, LsInts b, int bits)
{
  return bits == 16   ? (LsInts) ((LsShorts) a - (LsShorts) b)
         : bits == 32 ? (LsInts) ((LsWords) a - (LsWords) b)
                      : (LsInts) ((LsLongs) a - (LsLongs) b);
}

/* Only 40 bits of a 64-bit key are used, so it compares as a signed number too. */
#define WIDE_KEY_MOST ((UINT64_C (1) << 40) - 1)

LS_INLINE LsInts
keys_least (LsInts a, LsInts b, int bits)
{
  typedef int64_t Signed LS_VECTOR;

#if LS_LANES > 4
  if (bits == 16)
    return (LsInts) LS_X86 (min_epu16) ((LsX86Ints) a, (LsX86Ints) b);
  if (bits == 32)
    return (LsInts) LS_X86 (min_epu32) ((LsX86Ints) a, (LsX86Ints) b);
#elif defined(LS_NEON)
  if (bits == 16)
    return (LsInts) vminq_u16 ((uint16x8_t) a, (uint16x8_t) b);
  if (bits == 32)
    return (LsInts) vminq_u32 ((uint32x4_t) a, (uint32x4_t) b);
#endif
  return ls_select_ints (bits == 16   ? (LsInts) ((LsShorts) a < (LsShorts) b)
                         : bits == 32 ? (LsInts) ((LsWords) a < (LsWords) b)
                                      : (LsInts) ((Signed) a < (Signed) b),
                         a, b);
}

/* The keys of a vector of empty bins, from first_bin up. */
LS_INLINE LsInts
keys_empty (int first_bin, int tag_bits, int bits)
{
  LsWords lanes = (LsWords) LS_LANE_NUMBERS;

  if (bits == 16)
    return (LsInts) (((lanes / 4 + first_bin / 8) | (0xffffu << tag_bits & 0xffff)) * 0x10001);
  if (bits == 32)
    return (LsInts) ((lanes + first_bin) | 0xffffff00);
  return ls_select_ints ((lanes & 1) == 0, (LsInts) ((lanes / 2 + first_bin) | 0xffffff00),
                         ls_ints (WIDE_KEY_MOST >> 32));
}

#define LS_SWAP_LANES(i, distance) (((i) ^ (distance)) % LS_LANES)
#define KEYS_FOLD(keys, distance, bits)                                                            \
  keys_least (keys, LS_SHUFFLE (keys, keys, LS_SWAP_LANES, distance), bits)

/* The least key of a vector; for 16 bits, with its lane among eight in the bits above. */
LS_INLINE uint64_t
keys_find_least (LsInts keys, int bits)
{
  if (LS_LANES > 8)
    keys = KEYS_FOLD (keys, 8, bits);
  if (LS_LANES > 4)
    keys = KEYS_FOLD (keys, 4, bits);

  if (bits == 16)
    {
#if LS_LANES > 4
      __m128i eight;

      memcpy (&eight, &keys, sizeof eight);
      return (uint32_t) _mm_cvtsi128_si32 (_mm_minpos_epu16 (eight));
#else
      LsWords lanes = (LsWords) LS_LANE_NUMBERS * 2;
      LsWords even = (LsWords) keys << 16 | lanes;
      LsWords odd = ((LsWords) keys & 0xffff0000) | (lanes + 1);

      keys = keys_least ((LsInts) even, (LsInts) odd, 32);
#ifdef LS_NEON
      keys[0] = (int32_t) vminvq_u32 ((uint32x4_t) keys);
#else
      keys = KEYS_FOLD (keys, 2, 32);
      keys = KEYS_FOLD (keys, 1, 32);
#endif
      return (uint32_t) keys[0] >> 16 | (uint32_t) keys[0] << 16;
#endif
    }

  keys = KEYS_FOLD (keys, 2, bits);
  return bits == 64 ? ((LsLongs) keys)[0] : (uint32_t) KEYS_FOLD (keys, 1, bits)[0];
}
