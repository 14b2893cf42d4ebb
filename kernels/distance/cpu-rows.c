/* Rows in blocks of 16 pixels. The best site of the middle block's first pixel is sought, a vector
 * of sites at a time, and divides the sites between the two halves. A single block then tries its
 * few sites, all its pixels at once. No site is further off than the pixel's own gap, so a site is
 * looked at about a dozen times at most, whatever the picture.
 *
 * A block that has a short gap just tries its neighbours. */
#include "common/cpu/rows.h"
#include "distance/formulas.h"

#define BLOCK 16
#define VECTORS (BLOCK / LS_LANES)
#define SHORT_GAP 16
/* Searches reach up to this far beyond the row. */
#define PADDING 64
_Static_assert(LS_MAX_VECTOR_GAP + PADDING <= 32767, "two squares fit 32 bits");
/* Peaks are sought in rows this far apart, and then in those between. */
#define SCATTER 16
/* Pixels whose samples are packed at once. */
#define CHUNK 512
#define PITCH ls_pitch (CHUNK, 4)

typedef struct
{
  int32_t *gaps, *costs; /* by column */
  int32_t *samples;
  int first_site, last_site;
  /* Only for peaks: the largest cost so far, and the whole pixels in its distance. */
  int peak, whole_peak;
} Row;

static Row
divide (LsScratch *scratch, const LsDistance *settings)
{
  int32_t *gaps = ls_scratch_take (scratch, settings->width + 2 * PADDING, sizeof *gaps);
  Row row = { gaps != NULL ? gaps + PADDING : NULL, .first_site = -settings->bordered,
              .last_site = settings->width - 1 + settings->bordered };

  row.costs = ls_scratch_take (scratch, settings->width + BLOCK + LS_LANES, sizeof *row.costs);
  row.samples = ls_scratch_take (scratch, 4 * PITCH, sizeof *row.samples);
  return row;
}

static LsTiling
tiling (const LsWork *work)
{
  const LsDistance *settings = work->settings;
  LsScratch scratch = { 0 };

  divide (&scratch, settings);
  return (LsTiling){ settings->width, ls_clamp ((1 << 21) / settings->width, 1, 256),
                     scratch.used };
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
  for (int x = 0; x < PADDING; x += LS_LANES)
    {
      ls_store (gaps - PADDING + x, beyond);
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
  *cost = ls_min_lane (best);
  return ls_min (x + best_offsets[__builtin_ctz (ls_lane_bits (best == *cost))], last);
}

typedef struct
{
  LsInts v[VECTORS];
} Block;

LS_INLINE bool
has_over (Block block, LsInts limit)
{
  LS_UNROLLED (v, VECTORS)
    block.v[0] = ls_max_ints (block.v[0], block.v[v]);
  return ls_lane_bits (block.v[0] > limit) != 0;
}

LS_INLINE Block
try_sites (const Row *row, int x, int first, int last, int metric)
{
  LsInts offsets = LS_LANE_NUMBERS + (x - first);
  Block best;

  LS_UNROLLED (v, VECTORS)
    best.v[v] = ls_ints (INT32_MAX);
  for (int site = first; site <= last; site++, offsets -= 1)
    LS_UNROLLED (v, VECTORS)
      best.v[v] = ls_min_ints (best.v[v],
                               ls_cost (offsets + v * LS_LANES, ls_ints (row->gaps[site]), metric));
  return best;
}

/* Costs under the peak are not looked into. */
LS_INLINE Block
try_neighbours (const Row *row, int x, int metric)
{
  const int32_t *gaps = row->gaps + x;
  Block best;

  LS_UNROLLED (v, VECTORS)
    best.v[v] = ls_cost (ls_ints (0), ls_load (gaps + v * LS_LANES), metric);

  /* Four at a time, so that the number of turns is easier to foresee. */
  for (int near = 1; has_over (
           best, ls_max_ints (ls_cost (ls_ints (near), ls_ints (0), metric), ls_ints (row->peak)));
       near += 4)
    LS_UNROLLED (i, 4 * VECTORS)
      {
        const int32_t *own = gaps + i % VECTORS * LS_LANES;
        int offset = near + i / VECTORS;
        LsInts nearer = ls_min_ints (ls_load (own - offset), ls_load (own + offset));

        best.v[i % VECTORS] =
            ls_min_ints (best.v[i % VECTORS], ls_cost (ls_ints (offset), nearer, metric));
      }
  return best;
}

LS_INLINE void
finish_block (Row *row, int x, Block costs, int width, int metric, bool peaks)
{
  if (!peaks)
    {
      LS_UNROLLED (v, VECTORS)
        ls_store (row->costs + x + v * LS_LANES, costs.v[v]);
    }
  else if (has_over (costs, ls_ints (row->peak)))
    {
      LsInts peak = ls_ints (row->peak);

      LS_UNROLLED (v, VECTORS)
        peak = ls_max_ints (peak, costs.v[v] & (LS_LANE_NUMBERS + v * LS_LANES < width - x));
      peak = -ls_min_lane (-peak);
      row->peak = peak[0];
      row->whole_peak = (int) ls_distance_of (peak, metric)[0];
    }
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
      if (stretch.end - stretch.x > BLOCK)
        {
          int x = stretch.x + (stretch.end - stretch.x) / (2 * BLOCK) * BLOCK;
          LsInts cost;
          int site = find_best_site (row, x, ls_max (stretch.first, x - row->gaps[x]),
                                     ls_min (stretch.last, x + row->gaps[x]), metric, &cost);
          /* A distance grows by at most 1 for each pixel, so those near a low one hold no peak. */
          int skip = !peaks
                         ? 0
                         : ls_max (row->whole_peak - (int) ls_distance_of (cost, metric)[0] - 1, 0)
                               / BLOCK * BLOCK;

          waiting[count++] = (Stretch){ x + skip, stretch.end, site, stretch.last };
          stretch = (Stretch){ stretch.x, x - skip, stretch.first, site };
          continue;
        }

      if (stretch.end > stretch.x)
        {
          int x = stretch.x, right = ls_min (x + BLOCK, width) - 1;
          int first = ls_max (stretch.first, x - row->gaps[x]);
          int last = ls_min (stretch.last, right + row->gaps[right]);

          finish_block (row, x, try_sites (row, x, first, last, metric), width, metric, peaks);
        }
      if (count == 0)
        return;
      stretch = waiting[--count];
    }
}

/* Whether a block's distances may be long, and for peaks whether they may be the longest. */
LS_INLINE bool
is_far (const Row *row, int x, bool peaks)
{
  LsInts least = ls_load (row->gaps + x), most = least;

  LS_UNROLLED (v, VECTORS)
    {
      least = ls_min_ints (least, ls_load (row->gaps + x + v * LS_LANES));
      most = ls_max_ints (most, ls_load (row->gaps + x + v * LS_LANES));
    }
  return ls_lane_bits (least <= SHORT_GAP) == 0
         && (!peaks || ls_lane_bits (most >= row->whole_peak) != 0);
}

/* From x, which starts a block, to before the end. */
LS_INLINE void
measure_as (int metric, Row *row, int x, int end, int width, bool peaks)
{
  while (x < end)
    {
      Stretch stretch = { x, x, row->first_site, row->last_site };

      while (stretch.end < end && is_far (row, stretch.end, peaks))
        stretch.end += BLOCK;
      if (stretch.end > x)
        halve (row, stretch, width, metric, peaks);
      else
        finish_block (row, x, try_neighbours (row, x, metric), width, metric, peaks);
      x = ls_max (stretch.end, x + BLOCK);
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
  Row row = divide (&(LsScratch){ scratch }, &settings);

  /* The higher the peak, the more a row can skip. */
  for (int first = 0; first < SCATTER; first++)
    for (int y = tile.y + tile.height - 1 - first; y >= tile.y; y -= SCATTER)
      {
        read_gaps (&work->in[0], y, settings, row.gaps);
        WITH_METRIC (measure_as, settings.metric, &row, 0, settings.width, settings.width, true);
        *(float *) ls_pixel_at (&work->out, 0, y) =
            ls_distance_of (ls_ints (row.peak), settings.metric)[0];
      }
}

LS_INLINE void
find_distances (int metric, const int32_t *costs, int count, int32_t *distances)
{
  for (int x = 0; x < count; x += LS_LANES)
    ls_store (distances + x, ls_bits (ls_distance_of (ls_load (costs + x), metric)));
}

/* The first channel starts as the distances. */
LS_INLINE void
make_samples (LsFormat format, int32_t *samples, int count, float largest, LsDistance settings)
{
  for (int x = 0; x < count; x += LS_LANES)
    {
      LsPixel pixel =
          ls_distance_pixel (ls_from_bits (ls_load (samples + x)), largest, format, settings);

      LS_EACH_CHANNEL (c, format.channels)
        ls_store (samples + c * PITCH + x, pixel.c[c]);
    }
}

static void
paint_rows (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;
  Row row = divide (&(LsScratch){ scratch }, &settings);
  float largest = ls_read_largest (&work->in[1], settings);
  int end = tile.x + tile.width;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      read_gaps (&work->in[0], y, settings, row.gaps);
      WITH_METRIC (measure_as, settings.metric, &row, tile.x / BLOCK * BLOCK, end, settings.width,
                   false);
      for (int x = tile.x; x < end; x += CHUNK)
        {
          LsSpan span = { x, y, ls_min (CHUNK, end - x) };

          WITH_METRIC (find_distances, settings.metric, row.costs + x, span.count, row.samples);
          LS_WITH_FORMAT (make_samples, work->out.layout.format, row.samples, span.count, largest,
                          settings);
          ls_write_samples (&work->out, span, row.samples, PITCH);
        }
    }
}

const LsRoutine LS_CPU (ls_distance_peaks) = { tiling, find_peaks };
const LsRoutine LS_CPU (ls_distance_rows) = { tiling, paint_rows };
