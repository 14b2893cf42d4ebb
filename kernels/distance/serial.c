/* The formulas one pixel at a time. A row is the lower envelope of its sites' costs, built on a
 * stack in one sweep (Meijster, Roerdink and Hesselink, 2000), in 64 bits for any size. */
#include "distance/formulas.h"

static LsTiling
mask_tiling (const LsWork *work)
{
  return (LsTiling){ 1024, 4 };
}

static void
make_mask (const LsWork *work, LsRect tile, void *scratch)
{
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      ls_make_word (&work->in[0], &work->out, x, y, *(const LsDistance *) work->settings);
}

static LsTiling
columns_tiling (const LsWork *work)
{
  return (LsTiling){ 256, work->out.layout.height };
}

static void
scan_columns (const LsWork *work, LsRect tile, void *scratch)
{
  for (int x = tile.x; x < tile.x + tile.width; x++)
    ls_scan_column (&work->in[0], &work->out, x, tile, *(const LsDistance *) work->settings);
}

typedef struct
{
  int x, gap;
  int start; /* the first pixel for which it is the best */
} Site;

static LsCosts
cost_at (int x, Site site, int metric)
{
  return ls_cost (x - site.x, site.gap, metric);
}

/* The first pixel at which the right site is as good as the left, or else the end. */
static int
find_takeover (Site left, Site right, int end, int metric)
{
  if (metric == LS_EUCLIDEAN)
    {
      int64_t excess = cost_at (0, right, metric) - cost_at (0, left, metric);
      int64_t x = (excess - 1) / (2 * (right.x - left.x)) + 1;

      return x < end ? (int) x : end;
    }

  while (left.start + 1 < end)
    {
      int middle = (left.start + end) / 2;

      if (cost_at (middle, right, metric) <= cost_at (middle, left, metric))
        end = middle;
      else
        left.start = middle;
    }
  return end;
}

/* Leaves the sites that are best somewhere, and after them one that starts at the width. */
static void
build_envelope (const LsPlane *columns, int y, LsDistance settings, Site *sites)
{
  int count = 0;

  for (int x = -settings.bordered; x < settings.width + settings.bordered; x++)
    {
      Site site = { x, ls_read_gap (columns, x, y, settings) };

      while (count > 0
             && cost_at (sites[count - 1].start, site, settings.metric)
                    <= cost_at (sites[count - 1].start, sites[count - 1], settings.metric))
        count--;
      if (count > 0)
        site.start = find_takeover (sites[count - 1], site, settings.width, settings.metric);
      if (site.start < settings.width)
        sites[count++] = site;
    }
  sites[count].start = settings.width;
}

/* For pixels from left to right. */
static float
read_envelope (const Site **site, int x, int metric)
{
  while ((*site)[1].start <= x)
    ++*site;
  return ls_distance_of (cost_at (x, **site, metric), metric);
}

static LsTiling
rows_tiling (const LsWork *work)
{
  int width = ((const LsDistance *) work->settings)->width;

  return (LsTiling){ width, ls_clamp ((1 << 18) / width, 1, 32), sizeof (Site) * (width + 1) };
}

static void
find_peaks (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      const Site *site = scratch;
      float peak = 0;

      build_envelope (&work->in[0], y, settings, scratch);
      for (int x = 0; x < settings.width; x++)
        peak = ls_at_least (read_envelope (&site, x, settings.metric), peak);
      *(float *) ls_pixel_at (&work->out, 0, y) = peak;
    }
}

static void
find_largest (const LsWork *work, LsRect tile, void *scratch)
{
  float largest = 0;

  for (int y = 0; y < work->in[0].layout.height; y++)
    largest = ls_at_least (*(const float *) ls_pixel_at (&work->in[0], 0, y), largest);
  *(float *) ls_pixel_at (&work->out, 0, 0) = largest;
}

static void
paint_rows (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;
  float largest = ls_read_largest (&work->in[1], settings);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      const Site *site = scratch;

      build_envelope (&work->in[0], y, settings, scratch);
      for (int x = tile.x; x < tile.x + tile.width; x++)
        ls_store_pixel (&work->out, x, y,
                        ls_distance_pixel (read_envelope (&site, x, settings.metric), largest,
                                           work->out.layout.format, settings));
    }
}

const LsRoutine ls_distance_mask_serial = { mask_tiling, make_mask };
const LsRoutine ls_distance_columns_serial = { columns_tiling, scan_columns };
const LsRoutine ls_distance_peaks_serial = { rows_tiling, find_peaks };
const LsRoutine ls_distance_largest_serial = { columns_tiling, find_largest };
const LsRoutine ls_distance_rows_serial = { rows_tiling, paint_rows };
