/* How the processor's threads add their tiles to the one tally. */
#pragma once

#include "common/routine.h"
#include "common/stats/formulas.h"

LS_DECLARE_ROUTINES (ls_stats);

LS_INLINE void
ls_tally_add (const LsWork *work, int channel, int part, int slot, uint64_t amount)
{
  LsTally *tally = (LsTally *) work->out.pixels;
  int index = ls_part_index (work->in[0].layout.format, channel, part, slot);

  if (amount != 0)
    __atomic_fetch_add (&tally->parts[index], amount, __ATOMIC_RELAXED);
}

LS_INLINE void
ls_tally_widen (const LsWork *work, int channel, int end, uint32_t rank)
{
  uint32_t *extreme = &((LsTally *) work->out.pixels)->extremes[channel][end];
  uint32_t known = 0;

  while (rank > known
         && !__atomic_compare_exchange_n (extreme, &known, rank, 1, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED))
    ;
}
