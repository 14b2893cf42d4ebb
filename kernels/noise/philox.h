/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
 * (2011). It turns a counter of four words into four random ones, so any part of its stream can be
 * made first.
 *
 * A word lies in the low half of a 64-bit lane, where a vector's widening multiply wants it. The
 * high half holds anything. */
#pragma once

#include "common/wide.h"

typedef struct
{
  LsLongs w[4];
} LsPhilox;

#define LS_PHILOX_ROUNDS 10

LS_INLINE LsPhilox
ls_philox_round (LsPhilox in, uint32_t key0, uint32_t key1, uint32_t round)
{
  LsLongs first = ls_multiply_wide (in.w[0], 0xd2511f53u);
  LsLongs second = ls_multiply_wide (in.w[2], 0xcd9e8d57u);
  LsPhilox out = { { second >> 32 ^ (in.w[1] ^ (key0 + round * 0x9e3779b9u)), second,
                     first >> 32 ^ (in.w[3] ^ (key1 + round * 0xbb67ae85u)), first } };

  return out;
}

LS_INLINE LsPhilox
ls_philox (LsPhilox counter, uint32_t key0, uint32_t key1)
{
  LS_UNROLLED (round, LS_PHILOX_ROUNDS)
    counter = ls_philox_round (counter, key0, key1, round);
  return counter;
}
