#include "common/gpu/launch.h"
#include "brush-strokes/formulas.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  int threads = ls_pick_threads (limits, LS_MAX_THREADS, 16);

  return (LsLaunch){ "brush_strokes_ANY_ANY",           threads,
                     threads * (int) sizeof (LsStroke), .tile_width = 16,
                     .tile_height = threads / 16,       .tile_cost = 4000.0 * threads };
}

const LsGpuRoutine ls_brush_strokes_gpu = { "brush-strokes", shape };
