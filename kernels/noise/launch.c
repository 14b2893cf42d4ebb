#include "common/gpu/launch.h"
#include "noise/gpu.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_NOISE_VARIANTS (LS_VARIANT) };
  LsLaunch launch = { ls_pick_variant (variants, work, 1), ls_pick_threads (limits, 128, 1) };

  launch.tile_width = 4 * launch.threads;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, 1, 8);
  launch.tile_cost = 200.0 * launch.tile_width * launch.tile_height;
  return launch;
}

const LsGpuRoutine ls_noise_gpu = { "noise", shape };
