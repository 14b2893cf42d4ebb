/* The fixed-point FIR over one rectangle. */
#pragma once

#include "common/cpu/rows.h"
#include "gaussian-blur/formulas.h"

#define ls_sweep_scratch LS_CPU (ls_sweep_scratch)
#define ls_sweep_opaque LS_CPU (ls_sweep_opaque)
#define ls_sweep_mixed LS_CPU (ls_sweep_mixed)

/* The most in a row of the rectangle. */
#define LS_SWEEP_SAMPLES 6144

size_t ls_sweep_scratch (const LsSmoothBytes *settings, int samples);

/* Writes rows from the top for as long as all that they reach is opaque, and returns how many. */
int ls_sweep_opaque (const LsWork *work, LsRect tile, void *scratch);

/* Writes those pixels of RGBA that are not left to the floats. */
void ls_sweep_mixed (const LsWork *work, LsRect tile, void *scratch);
