/* The lesser and the greater of unsigned lanes of any size. */
#pragma once

#include "common/lanes.h"

/* All ones in each lane of size bytes where a is below b. */
LS_INLINE LsWords
ls_below_unsigned (LsWords a, LsWords b, int size)
{
  typedef uint8_t Bytes LS_VECTOR;

  return size == 1   ? (LsWords) ((Bytes) a < (Bytes) b)
         : size == 2 ? (LsWords) ((LsShorts) a < (LsShorts) b)
                     : (LsWords) (a < b);
}

#if LS_LANES > 4
#define LS_PICK_UNSIGNED(name, a, b, size)                                                         \
  (LsWords) (size == 1   ? LS_X86 (name##_epu8) ((LsX86Ints) a, (LsX86Ints) b)                     \
             : size == 2 ? LS_X86 (name##_epu16) ((LsX86Ints) a, (LsX86Ints) b)                    \
                         : LS_X86 (name##_epu32) ((LsX86Ints) a, (LsX86Ints) b))
#elif defined(LS_NEON)
#define LS_PICK_UNSIGNED(name, a, b, size)                                                         \
  (size == 1   ? (LsWords) v##name##q_u8 ((uint8x16_t) a, (uint8x16_t) b)                          \
   : size == 2 ? (LsWords) v##name##q_u16 ((uint16x8_t) a, (uint16x8_t) b)                         \
               : (LsWords) v##name##q_u32 ((uint32x4_t) a, (uint32x4_t) b))
#endif

/* Both take lanes of size bytes. */
LS_INLINE LsWords
ls_min_unsigned (LsWords a, LsWords b, int size)
{
#ifdef LS_PICK_UNSIGNED
  return LS_PICK_UNSIGNED (min, a, b, size);
#else
#ifdef LS_X86
  if (size == 1)
    return (LsWords) _mm_min_epu8 ((__m128i) a, (__m128i) b);
#endif
  return b ^ ((a ^ b) & ls_below_unsigned (a, b, size));
#endif
}

LS_INLINE LsWords
ls_max_unsigned (LsWords a, LsWords b, int size)
{
#ifdef LS_PICK_UNSIGNED
  return LS_PICK_UNSIGNED (max, a, b, size);
#else
#ifdef LS_X86
  if (size == 1)
    return (LsWords) _mm_max_epu8 ((__m128i) a, (__m128i) b);
#endif
  return a ^ ((a ^ b) & ls_below_unsigned (a, b, size));
#endif
}
