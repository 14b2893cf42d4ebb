/* What gpu.cl and launch.c agree on. */
#pragma once

#include "common/gpu/parameters.h"
#include "pixel-sort/formulas.h"

/* The full sort takes a line in chunks of at most 2^LS_CHUNK_BITS pixels. */
#define LS_CHUNK_BITS 11

/* For each pixel of a chunk a 64-bit entry and a counter; then what the threads share. */
#define LS_CHUNK_SHARED(chunk, threads) (12 * (chunk) + 4 * (threads) + 16)
