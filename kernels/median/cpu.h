/* The parts of the processor's median. */
#pragma once

#include "common/histogram/cpu.h"
#include "median/formulas.h"

#define ls_run_network LS_CPU (ls_run_network)
#define ls_columns_size LS_CPU (ls_columns_size)
#define ls_find_bins LS_CPU (ls_find_bins)
#define ls_ranks_lay_out LS_CPU (ls_ranks_lay_out)
#define ls_rank_keys LS_CPU (ls_rank_keys)
#define ls_find_keys LS_CPU (ls_find_keys)

/* For opaque tiles, up to LS_MAX_NETWORK_RADIUS. The scratch holds a row of the tile. */
void ls_run_network (const LsWork *work, LsRect tile, void *scratch);

/* One channel of a tile with its margins, as bins of 0..255. */
typedef struct
{
  int radius;
  int width, height, pitch;
  uint8_t *bins;
  const uint16_t *votes; /* NULL if all are alike */
  uint8_t *columns;      /* their histograms */
  bool needs_ranks;      /* other than to tell an empty window */
} LsBinned;

/* Where each median of a row lies. */
typedef struct
{
  uint8_t *bins;   /* with room for one more */
  uint32_t *ranks; /* the votes to reach within that bin; 0 if the window has none */
} LsFound;

size_t ls_columns_size (int width, bool weighted);
/* Takes the rows of results in turn, from 0. */
void ls_find_bins (const LsBinned *binned, int y, LsFound found);

/* The same channel's keys in their order, which is cut into bins of equal size. */
typedef struct
{
  const uint32_t *keys; /* with the pitch of the bins */
  int shift;            /* a bin has 2 to this power of them */
  uint32_t *places;     /* row << 16 | column */
  uint32_t *numbers, *half_sorted, *starts;
} LsRanks;

LsRanks ls_ranks_lay_out (int count, LsScratch *scratch);
/* Sorts the keys, and fills in their bins. */
void ls_rank_keys (LsRanks *ranks, const LsBinned *binned);
/* Gives a row's medians. Where there is none, it gives any key. */
void ls_find_keys (const LsRanks *ranks, const LsBinned *binned, int y, LsFound found,
                   uint32_t *medians);
