#include "common/gpu/launch.h"
#include "box-blur/gpu.h"

/* The instructions that a pixel takes to enter a window or to leave it. Any float may be huge, and
 * have its window summed directly. */
static double
pixel_cost (const LsBox *box)
{
  return 40.0 * box->limbs + 60 + (box->outliers ? 10 * box->radius : 0);
}

static LsLaunch
shape_strips (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_BOX_STRIPS_VARIANTS (LS_VARIANT) };
  int threads = ls_pick_threads (limits, 128, 1);

  return (LsLaunch){ ls_pick_variant (variants, work, 1), threads, .tile_width = threads,
                     .tile_height = 1,
                     .tile_cost = pixel_cost (work->settings) * LS_STRIP * threads };
}

static LsLaunch
shape_down (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_BOX_DOWN_VARIANTS (LS_VARIANT) };
  const LsBox *box = work->settings;
  int pieces = box->strips ? LS_STRIP + 2 * box->radius / LS_STRIP : 2 * box->radius;
  LsLaunch launch = { ls_pick_variant (variants, work, 1), ls_pick_threads (limits, 128, 1) };

  launch.tile_width = launch.threads;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, ls_max (pieces / 2, 8), 256);
  launch.tile_cost = pixel_cost (box) * launch.tile_width * (2 * launch.tile_height + pieces);
  return launch;
}

static LsLaunch
shape_across (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_BOX_ACROSS_VARIANTS (LS_VARIANT) };
  const LsBox *box = &((const LsBoxBlur *) work->settings)->across;
  LsLaunch launch = { ls_pick_variant (variants, work, 1), ls_pick_threads (limits, 64, 1) };

  launch.shared = 4 * box->working.channels * LS_WORDS * ls_box_line (launch.threads);
  launch.tile_width = ls_round_up (ls_max (2 * box->radius, 1024), LS_BOX_RUN * launch.threads);
  launch.tile_height = 1;
  launch.tile_cost = pixel_cost (box) * (4 * launch.tile_width + 2 * box->radius);
  return launch;
}

const LsGpuRoutine ls_box_strips_gpu = { "box-blur", shape_strips };
const LsGpuRoutine ls_box_down_gpu = { "box-blur", shape_down };
const LsGpuRoutine ls_box_across_gpu = { "box-blur", shape_across };
