#include "common/gpu/launch.h"
#include "oil-paint/gpu.h"

/* Shared memory for each column of a strip: the default 20 levels of 8-bit colour fit, and an H100
 * still holds 512 threads on a multiprocessor. */
#define COLUMN_SIZE 440

static int
bin_size (LsFormat format, int span)
{
  return 4 * (ls_oil_color_words (format) * span + 2 * (span + 1));
}

/* Wide enough that the margins are the smaller part, unless hardly a bin would fit. */
static int
pick_span (LsFormat format, int radius, LsGpuLimits limits)
{
  int span = radius <= 12 ? 128 : radius <= 48 ? 256 : 512;

  while (span - 32 >= 2 * radius + 32 && 4 * bin_size (format, span) > limits.shared)
    span -= 32;
  return span;
}

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_OIL_PAINT_VARIANTS (LS_VARIANT) };
  const LsOilPaint *settings = work->settings;
  LsFormat format = work->out.layout.format;
  int margins = 2 * settings->radius;
  int span = pick_span (format, settings->radius, limits);
  int size = bin_size (format, span);
  int headroom = ls_min (limits.shared, COLUMN_SIZE * span) - 4;
  LsLaunch launch = { ls_pick_variant (variants, work, 1),
                      .threads = ls_pick_threads (limits, span > 128 ? 256 : 128, 1),
                      .tile_width = span - margins, .depth = settings->levels };
  int tallest = 256;
  int row_size = 0; /* for the winners' votes, which are kept between walks */

  if (launch.depth > ls_min (headroom / size, launch.threads))
    {
      row_size = 4 * launch.tile_width;
      tallest = ls_min (headroom / 4 / row_size, 64);
      launch.depth = ls_min ((headroom - tallest * row_size) / size, launch.threads);
    }
  launch.shared = launch.depth * size + 4 + tallest * row_size;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, ls_min (margins, 32), tallest);

  int walks = (settings->levels - 1) / launch.depth + 1;
  double row_cost = 150 + 12 * launch.depth + 3 * margins * ls_oil_color_words (format);

  launch.tile_cost = (double) walks * span * (50 * margins + launch.tile_height * row_cost);
  return launch;
}

const LsGpuRoutine ls_oil_paint_gpu = { "oil-paint", shape };
