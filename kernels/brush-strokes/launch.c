#include "common/gpu/launch.h"
#include "brush-strokes/gpu.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  int threads = ls_pick_threads (limits, LS_MAX_THREADS, 32);

  return (LsLaunch){ "brush_strokes_ANY_ANY",
                     threads,
                     threads * (int) sizeof (LsBoundStroke),
                     .tile_width = 32,
                     .tile_height = threads / 32 * LS_ROWS_OF_A_THREAD,
                     .tile_cost = 10000.0 * threads };
}

const LsGpuRoutine ls_brush_strokes_gpu = { "brush-strokes", shape };
