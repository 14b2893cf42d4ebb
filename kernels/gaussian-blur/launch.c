#include "common/gpu/launch.h"
#include "gaussian-blur/gpu.h"

typedef struct
{
  int shift, count;
} Taps;

static int
has_variant (LsWorking working)
{
  return !working.gray && (working.rough || !working.linear);
}

static int
strip_size (int threads, int depth, int words)
{
  return 4 * (2 * LS_WEIGHT_WORDS + (depth * threads + LS_RUN * (threads + 1)) * words);
}

/* A strip has a column for each thread, margins included. */
static LsLaunch
shape_strip (const char *entry, LsRect rect, LsGpuLimits limits, Taps across, Taps down, int words)
{
  LsLaunch launch = { entry, .threads = ls_pick_threads (limits, 128, LS_RUN) };

  launch.depth = ls_round_up (((LS_RUN - 1) << down.shift) + down.count, LS_RUN);
  while (strip_size (launch.threads, launch.depth, words) > limits.shared)
    launch.threads -= launch.threads > 64 ? 32 : LS_RUN;
  /* Each weight is shared by a thread of its own, and a run of results needs all its taps. */
  launch.threads =
      ls_max (launch.threads, ls_max (LS_MAX_PAIRS, ((LS_RUN - 1) << across.shift) + across.count));
  launch.shared = strip_size (launch.threads, launch.depth, words);
  launch.tile_width = (((launch.threads - across.count) >> across.shift) + 1) / LS_RUN * LS_RUN;

  int least = ls_min (launch.depth >> down.shift, 16);

  launch.tile_height =
      ls_round_up (ls_pick_tile_height (&launch, rect, limits, least, 128), LS_RUN);
  launch.tile_cost = (double) launch.threads * ((launch.tile_height << down.shift) + down.count)
                     * (100 + 2 * words * (across.count + down.count));
  return launch;
}

static LsLaunch
shape_smooth (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_SMOOTH_VARIANTS (LS_VARIANT) };
  const LsSmooth *settings = work->settings;
  const LsTaps *across = &settings->across, *down = &settings->down;

  return shape_strip (ls_pick_variant (variants, work, has_variant (settings->working)), rect,
                      limits, (Taps){ across->shift, ls_count_taps (across) },
                      (Taps){ down->shift, ls_count_taps (down) },
                      ls_cell_words (work->out.layout.format.channels, 0));
}

static LsLaunch
shape_smooth_bytes (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_SMOOTH_BYTES_VARIANTS (LS_VARIANT) };
  static const LsVariant mixed_variants[] = { LS_SMOOTH_MIXED_VARIANTS (LS_VARIANT) };
  const LsSmoothBytes *settings = work->settings;
  int channels = work->out.layout.format.channels;

  return shape_strip (ls_pick_variant (channels == 4 ? mixed_variants : variants, work, 1), rect,
                      limits, (Taps){ 0, 2 * settings->across.radius + 1 },
                      (Taps){ 0, 2 * settings->down.radius + 1 },
                      ls_cell_words (channels, channels < 4));
}

static LsLaunch
shape_enlarge (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_ENLARGE_VARIANTS (LS_VARIANT) };
  const LsEnlarge *settings = work->settings;
  LsLaunch launch = { ls_pick_variant (variants, work, has_variant (settings->working)),
                      .threads = ls_pick_threads (limits, 128, 1) };

  launch.tile_width = launch.threads;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, 8, 32);
  launch.tile_cost = 200.0 * launch.tile_width * launch.tile_height;
  return launch;
}

const LsGpuRoutine ls_smooth_gpu = { "gaussian-blur", shape_smooth };
const LsGpuRoutine ls_smooth_bytes_gpu = { "gaussian-blur", shape_smooth_bytes };
const LsGpuRoutine ls_enlarge_gpu = { "gaussian-blur", shape_enlarge };
