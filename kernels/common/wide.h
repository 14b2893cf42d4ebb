/* 64-bit lanes, beside those of lanes.h: one, or half as many as a vector has words. */
#pragma once

#include "common/lanes.h"

#ifndef LS_ISA
typedef uint64_t LsLongs;
#endif

/* The whole product of each lane's low half. */
LS_INLINE LsLongs
ls_multiply_wide (LsLongs value, uint32_t factor)
{
#ifdef LS_X86
  return (LsLongs) LS_X86 (mul_epu32) ((LsX86Ints) value, (LsX86Ints) ls_ints ((int32_t) factor));
#else
  return (value & 0xffffffffu) * factor;
#endif
}
