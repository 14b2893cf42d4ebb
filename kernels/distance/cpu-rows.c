/* Rows in blocks of one vector. The best site of the middle block's first pixel is sought, a vector
 * of sites at a time, and divides the sites between the two halves. A single block then tries its
 * few sites, all its pixels at once. No site is further off than the pixel's own gap, so a site is
 * looked at a dozen times at most, whatever the picture.
 *
 * Where all gaps are short, a block just tries its neighbours. Sizes that 32-bit costs cannot hold
 * go to the serial routines. */
#include "cpu/rows.h"
#include "distance/formulas.h"

/* Searches reach up to this far beyond the sites. */
#define PADDING (2 * LS_LANES)
#define MOST_GAP (32767 - 2 * PADDING)
#define SHORT_GAP LS_LANES
/* Pixels whose samples are packed at once. */
#define CHUNK 512
#define PITCH ls_pitch (CHUNK, 4)

typedef struct
{
  int32_t *gaps, *costs; /* by column */
  int32_t *samples;
  int first_site, last_site;
  /* Only for peaks: the largest distance so far, and the whole pixels in it. */
  float peak;
  int whole_peak;
} Row;

static Row
divide (LsScratch *scratch, const LsDistance *settings)
{
  int32_t *gaps = ls_scratch_take (scratch, settings->width + 3 * PADDING, sizeof *gaps);
  Row row = { gaps != NULL ? gaps + PADDING : NULL, .first_site = -settings->bordered,
              .last_site = settings->width - 1 + settings->bordered };

  row.costs = ls_scratch_take (scratch, settings->width + LS_LANES, sizeof *row.costs);
  row.samples = ls_scratch_take (scratch, 4 * PITCH, sizeof *row.samples);
  return row;
}

static LsTiling
tiling (const LsWork *work)
{
  const LsDistance *settings = work->settings;
  LsScratch scratch = { 0 };

  if (settings->farthest > MOST_GAP)
    return ls_distance_rows_serial.tiling (work);
  divide (&scratch, settings);
  return (LsTiling){ settings->width, ls_clamp ((1 << 20) / settings->width, 1, 64), scratch.used };
}

/* Beyond the ends lies either background, or nothing nearer than the farthest. */
LS_INLINE void
read_gaps (const LsPlane *columns, int y, LsDistance settings, int32_t *gaps)
{
  const int32_t *words = (const int32_t *) ls_pixel_at (columns, 0, y >> LS_WORD_SHIFT);
  const LsFormat format = { LS_WORKING, 3 };
  LsInts beyond = ls_ints (settings.bordered ? 0 : settings.farthest);

  for (int x = 0; x < settings.width; x += LS_LANES)
    ls_store (gaps + x,
              ls_gap (ls_load_samples (words + x, columns->layout.pitch / 4, format), y, settings));
  for (int x = 0; x < 2 * PADDING; x += LS_LANES)
    {
      ls_store (gaps - PADDING + x % PADDING, beyond);
      ls_store (gaps + settings.width + x, beyond);
    }
}

/* Sites past the last are tried too, which does no harm. Sets every lane of the cost. */
LS_INLINE int
find_best_site (const Row *row, int x, int first, int last, int metric, LsInts *cost)
{
  LsInts offsets = LS_LANE_NUMBERS + (first - x), best_offsets = offsets;
  LsInts best = ls_cost (offsets, ls_load (row->gaps + first), metric);

  for (int site = first + LS_LANES; site <= last; site += LS_LANES)
    {
      offsets += LS_LANES;

      LsInts costs = ls_cost (offsets, ls_load (row->gaps + site), metric);

      best_offsets = ls_select_ints (costs < best, offsets, best_offsets);
      best = ls_min_ints (costs, best);
    }
  *cost = ls_least_lane (best);
  return ls_min (x + best_offsets[__builtin_ctz (ls_lane_bits (best == *cost))], last);
}

LS_INLINE LsInts
try_sites (const Row *row, int x, int first, int last, int metric)
{
  LsInts offsets = LS_LANE_NUMBERS + (x - first), best = ls_ints (INT32_MAX);

  for (int site = first; site <= last; site++, offsets -= 1)
    best = ls_min_ints (best, ls_cost (offsets, ls_ints (row->gaps[site]), metric));
  return best;
}

LS_INLINE LsInts
try_neighbours (const Row *row, int x, int metric)
{
  const int32_t *gaps = row->gaps + x;
  LsInts best = ls_cost (ls_ints (0), ls_load (gaps), metric);

  /* Four at a time, so that the number of turns is easy to foresee. */
  for (int near = 1; ls_lane_bits (best > ls_cost (ls_ints (near), ls_ints (0), metric)) != 0;
       near += 4)
    LS_UNROLLED (i, 4)
      {
        LsInts nearer = ls_min_ints (ls_load (gaps - near - i), ls_load (gaps + near + i));

        best = ls_min_ints (best, ls_cost (ls_ints (near + i), nearer, metric));
      }
  return best;
}

LS_INLINE void
finish_block (Row *row, int x, LsInts costs, int width, int metric, bool peaks)
{
  if (!peaks)
    {
      ls_store (row->costs + x, costs);
      return;
    }
  costs = -ls_least_lane (-costs & (LS_LANE_NUMBERS < width - x));
  row->peak = fmaxf (row->peak, ls_distance_of (costs, metric)[0]);
  row->whole_peak = (int) row->peak;
}

/* The blocks from x to before the end, and the sites among which their best ones are. */
typedef struct
{
  int x, end;
  int first, last;
} Stretch;

LS_INLINE void
halve (Row *row, Stretch stretch, int width, int metric, bool peaks)
{
  Stretch waiting[32];

  for (int count = 0;;)
    {
      if (stretch.end - stretch.x > LS_LANES)
        {
          int x = stretch.x + (stretch.end - stretch.x) / (2 * LS_LANES) * LS_LANES;
          LsInts cost;
          int site = find_best_site (row, x, ls_max (stretch.first, x - row->gaps[x]),
                                     ls_min (stretch.last, x + row->gaps[x]), metric, &cost);
          /* A distance grows by at most 1 for each pixel, so those near a low one hold no peak. */
          int skip = !peaks
                         ? 0
                         : ls_max (row->whole_peak - (int) ls_distance_of (cost, metric)[0] - 1, 0)
                               / LS_LANES * LS_LANES;

          waiting[count++] = (Stretch){ x + skip, stretch.end, site, stretch.last };
          stretch = (Stretch){ stretch.x, x - skip, stretch.first, site };
          continue;
        }

      if (stretch.end > stretch.x)
        {
          int x = stretch.x, right = ls_min (x + LS_LANES, width) - 1;
          int first = ls_max (stretch.first, x - row->gaps[x]);
          int last = ls_min (stretch.last, right + row->gaps[right]);

          finish_block (row, x, try_sites (row, x, first, last, metric), width, metric, peaks);
        }
      if (count == 0)
        return;
      stretch = waiting[--count];
    }
}

LS_INLINE bool
has_gap_over (const Row *row, int x, int limit)
{
  return ls_lane_bits (ls_load (row->gaps + x) > limit) != 0;
}

/* From x, which starts a block, to before the end. For peaks, only the blocks that might have one.
 */
LS_INLINE void
measure_as (int metric, Row *row, int x, int end, int width, bool peaks)
{
  while (x < end)
    {
      Stretch stretch = { x, x, row->first_site, row->last_site };

      while (stretch.end < end
             && has_gap_over (row, stretch.end, ls_max (SHORT_GAP, row->whole_peak)))
        stretch.end += LS_LANES;
      if (stretch.end > x)
        halve (row, stretch, width, metric, peaks);
      else if (!peaks || has_gap_over (row, x, row->whole_peak))
        finish_block (row, x, try_neighbours (row, x, metric), width, metric, peaks);
      x = ls_max (stretch.end, x + LS_LANES);
    }
}

#define WITH_METRIC(function, metric, ...)                                                         \
  ((metric) == LS_EUCLIDEAN   ? function (LS_EUCLIDEAN, __VA_ARGS__)                               \
   : (metric) == LS_CHAMFER   ? function (LS_CHAMFER, __VA_ARGS__)                                 \
   : (metric) == LS_MANHATTAN ? function (LS_MANHATTAN, __VA_ARGS__)                               \
                              : function (LS_CHEBYSHEV, __VA_ARGS__))

/* A row gets the largest distance of the tile so far, which leaves the maximum the same. */
static void
find_peaks (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;

  if (settings.farthest > MOST_GAP)
    {
      ls_distance_peaks_serial.run (work, tile, scratch);
      return;
    }

  Row row = divide (&(LsScratch){ scratch }, &settings);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      read_gaps (&work->in[0], y, settings, row.gaps);
      WITH_METRIC (measure_as, settings.metric, &row, 0, settings.width, settings.width, true);
      *(float *) ls_pixel_at (&work->out, 0, y) = row.peak;
    }
}

LS_INLINE void
paint_as (int metric, const Row *row, const LsPlane *out, LsSpan span, float largest,
          LsDistance settings)
{
  LsFormat format = out->layout.format;

  for (int x = 0; x < span.count; x += LS_LANES)
    {
      LsFloats distance = ls_distance_of (ls_load (row->costs + span.x + x), metric);
      LsPixel pixel = ls_distance_pixel (distance, largest, format, settings);

      LS_EACH_CHANNEL (c, format.channels)
        ls_store (row->samples + c * PITCH + x, pixel.c[c]);
    }
  ls_write_samples (out, span, row->samples, PITCH);
}

static void
paint_rows (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;

  if (settings.farthest > MOST_GAP)
    {
      ls_distance_rows_serial.run (work, tile, scratch);
      return;
    }

  Row row = divide (&(LsScratch){ scratch }, &settings);
  float largest = ls_read_largest (&work->in[1], settings);
  int end = tile.x + tile.width;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      read_gaps (&work->in[0], y, settings, row.gaps);
      WITH_METRIC (measure_as, settings.metric, &row, tile.x / LS_LANES * LS_LANES, end,
                   settings.width, false);
      for (int x = tile.x; x < end; x += CHUNK)
        WITH_METRIC (paint_as, settings.metric, &row, &work->out,
                     (LsSpan){ x, y, ls_min (CHUNK, end - x) }, largest, settings);
    }
}

const LsRoutine LS_CPU (ls_distance_peaks) = { tiling, find_peaks };
const LsRoutine LS_CPU (ls_distance_rows) = { tiling, paint_rows };
