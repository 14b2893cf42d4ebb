/* How the engine learns to launch a kernel. Each filter's launch.c runs on the host, and shapes
 * the blocks for the work and the card at hand. */
#pragma once

#include "common/gpu/parameters.h"
#include "common/routine.h"

#define LS_MIN_THREADS 64

/* What a device offers. Kernels make do with LS_MIN_THREADS and 31 KiB. */
typedef struct
{
  int multiprocessors; /* multiprocessors */
  int threads;         /* in a block, at most LS_MAX_THREADS */
  int shared;          /* bytes for a block */
  int block;           /* the threads that a timing asks for, or 0; see ls_pick_threads() */
} LsGpuLimits;

typedef struct
{
  const char *entry;
  int threads, shared;
  int tile_width, tile_height, depth;
  double tile_cost; /* roughly, in instructions of single threads */
} LsLaunch;

struct LsGpuRoutine
{
  const char *program; /* the folder of its gpu.cl */
  /* Sees the formats and settings of the work, but no pixels. */
  LsLaunch (*shape) (const LsWork *work, LsRect rect, LsGpuLimits limits);
};

typedef struct
{
  const char *entry;
  int in, out;
} LsVariant;

#define LS_VARIANT(name, in, out) { #name "_" #in "_" #out, LS_FOR_##in, LS_FOR_##out },

/* The entry of the first variant that suits the work. Unless has_variant is set, its settings need
 * the general one. */
const char *ls_pick_variant (const LsVariant *variants, const LsWork *work, int has_variant);
/* The threads of a block: those that a timing asks for, or else the preferred ones as far as the
 * limits allow. They are a multiple of unit. A launch need not bend further than that: the engine
 * refuses a block size if the launch has other threads, no tile or too much shared memory. */
int ls_pick_threads (LsGpuLimits limits, int preferred, int unit);
/* A tile height from least to most that occupies the whole device, given the rest of the launch. */
int ls_pick_tile_height (const LsLaunch *launch, LsRect rect, LsGpuLimits limits, int least,
                         int most);
