/* Runs a stencil's formula (window.h) with a thread for each pixel. Neighbours come through the
 * multiprocessor's cache, which a block's compact tile keeps warm. */
#pragma once

#include "common/stencil/window.h"

#define LS_STENCIL_BLOCK_WIDTH 32

#ifdef LS_GPU
#include "common/gpu/kernel.h"

#define LS_GPU_STENCIL(folder, name, Settings, cost)                                               \
  LS_INLINE void name##_tile (const LsTask *task, const Settings *settings)                        \
  {                                                                                                \
    int x = LS_THREAD % LS_STENCIL_BLOCK_WIDTH, y = LS_THREAD / LS_STENCIL_BLOCK_WIDTH;            \
                                                                                                   \
    if (x < task->tile.width && y < task->tile.height)                                             \
      ls_write_pixel (&task->out, task->tile.x + x, task->tile.y + y,                              \
                      name (task->in, task->tile.x + x, task->tile.y + y, settings));              \
  }                                                                                                \
  LS_ENTRY (Settings, name##_tile, ANY, ANY)

#else
#include "common/gpu/launch.h"

/* On the host, the same line shapes the launch. */
#define LS_GPU_STENCIL(folder, name, Settings, cost)                                               \
  static LsLaunch shape_##name (const LsWork *work, LsRect rect, LsGpuLimits limits)               \
  {                                                                                                \
    int width = ls_min (ls_pick_threads (limits, LS_MAX_THREADS, 1), LS_STENCIL_BLOCK_WIDTH);      \
    int threads = ls_pick_threads (limits, LS_MAX_THREADS, width);                                 \
                                                                                                   \
    return (LsLaunch){ #name "_tile_ANY_ANY", threads, .tile_width = width,                        \
                       .tile_height = threads / width, .tile_cost = (double) (cost) *threads };    \
  }                                                                                                \
  const LsGpuRoutine name##_gpu = { folder "-stencils", shape_##name };

#endif
