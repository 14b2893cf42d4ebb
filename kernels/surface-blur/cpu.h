/* The processor's second way with large squares, in cpu-counts.c. */
#pragma once

#include "common/histogram/cpu.h"
#include "surface-blur/formulas.h"

#define ls_counts_scratch LS_CPU (ls_counts_scratch)
#define ls_run_counts LS_CPU (ls_run_counts)

size_t ls_counts_scratch (const LsWork *work, int width, int height);
/* Does nothing and returns false unless the tile and the settings suit it. */
bool ls_run_counts (const LsWork *work, LsRect rect, void *scratch);
