#include "brush-strokes/formulas.h"
#include "common/stencil/gpu.h"

LS_GPU_STENCIL (ls_brush_dip, "brush-strokes", 100);
LS_GPU_STENCIL (ls_brush_tensor, "brush-strokes", 400);
LS_GPU_STENCIL (ls_brush_flow, "brush-strokes", 200);
LS_GPU_STENCIL (ls_brush_flatten, "brush-strokes", 3500);
LS_GPU_STENCIL (ls_brush_smear, "brush-strokes", 1000);
LS_GPU_STENCIL (ls_brush_enlarge, "brush-strokes", 700);

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  int threads = ls_pick_threads (limits, LS_MAX_THREADS, 16);

  return (LsLaunch){ "brush_strokes_ANY_ANY",           threads,
                     threads * (int) sizeof (LsStroke), .tile_width = 16,
                     .tile_height = threads / 16,       .tile_cost = 4000.0 * threads };
}

const LsGpuRoutine ls_brush_strokes_gpu = { "brush-strokes", shape };
