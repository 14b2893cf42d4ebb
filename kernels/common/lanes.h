/* The operations that formulas are written in. A lane is a pixel: serial code and GPU threads have
 * one, and the CPU's vectors (cpu/vectors.h) have several. Each operation is exact or correctly
 * rounded, so a formula gives the same bits everywhere.
 *
 * A comparison yields 1 in one lane and -1 in a vector, so it may only be passed to a select. */
#pragma once

#include "common/dialect.h"

/* A loop whose count is a constant where it is inlined, so that its arrays stay in registers. */
#define LS_UNROLLED(i, count) LS_UNROLL for (int i = 0; i < (count); i++)

#ifdef LS_ISA
#include "common/cpu/vectors.h"
#else

typedef float LsFloats;
typedef int32_t LsInts;
typedef uint32_t LsWords;

LS_INLINE LsFloats
ls_floats (float value)
{
  return value;
}

LS_INLINE LsInts
ls_ints (int32_t value)
{
  return value;
}

LS_INLINE LsFloats
ls_to_floats (LsInts value)
{
  return (float) value;
}

LS_INLINE LsInts
ls_truncate (LsFloats value)
{
  return (int32_t) value;
}

LS_INLINE LsFloats
ls_select (LsInts condition, LsFloats yes, LsFloats no)
{
  return condition ? yes : no;
}

LS_INLINE LsInts
ls_select_ints (LsInts condition, LsInts yes, LsInts no)
{
  return condition ? yes : no;
}

/* Both give the limit for a NaN. */
LS_INLINE LsFloats
ls_at_most (LsFloats value, float limit)
{
  return value < limit ? value : limit;
}

LS_INLINE LsFloats
ls_at_least (LsFloats value, float limit)
{
  return value > limit ? value : limit;
}

LS_INLINE LsInts
ls_min_ints (LsInts a, LsInts b)
{
  return a < b ? a : b;
}

LS_INLINE LsInts
ls_max_ints (LsInts a, LsInts b)
{
  return a > b ? a : b;
}

LS_INLINE LsInts
ls_multiply_small (LsInts lanes, int32_t factor)
{
  return lanes * factor;
}

LS_INLINE LsWords
ls_max_words (LsWords a, LsWords b)
{
  return a > b ? a : b;
}

/* Both give the second if either is a NaN. */
LS_INLINE LsFloats
ls_min_floats (LsFloats first, LsFloats second)
{
  return first < second ? first : second;
}

LS_INLINE LsFloats
ls_max_floats (LsFloats first, LsFloats second)
{
  return first > second ? first : second;
}

/* A GPU has these from dialect.h. */
#ifndef LS_GPU

LS_INLINE LsInts
ls_bits (LsFloats value)
{
  LsInts bits;
  memcpy (&bits, &value, sizeof bits);
  return bits;
}

LS_INLINE LsFloats
ls_from_bits (LsInts bits)
{
  LsFloats value;
  memcpy (&value, &bits, sizeof value);
  return value;
}

LS_INLINE LsFloats
ls_divide (LsFloats dividend, LsFloats divisor)
{
  return dividend / divisor;
}

LS_INLINE LsFloats
ls_sqrt (LsFloats value)
{
  return sqrtf (value);
}

#endif

/* Whether a comparison holds in any lane, where it mostly does not. */
#define ls_any_unlikely(condition) (condition)

/* From a table of 16, by the low four bits of the index. */
#define ls_look_up(table, index) ((table)[(index) &15])
/* The same where only the last eight matter. */
#define ls_look_up_late(table, index) ls_look_up (table, index)

#endif

LS_INLINE LsFloats
ls_abs (LsFloats value)
{
  return ls_from_bits (ls_bits (value) & 0x7fffffff);
}

LS_INLINE LsFloats
ls_clip (LsFloats value, float most)
{
  return ls_at_most (ls_at_least (value, 0.0f), most);
}

/* Half up, for values that are not negative. */
LS_INLINE LsInts
ls_round (LsFloats value)
{
  return ls_truncate (value + 0.5f);
}
