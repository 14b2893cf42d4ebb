/* The float FIR. Rows are converted once into a ring that stays in the cache; each result row is
 * summed down the ring and then along itself. To keep every 2nd or 4th result, the columns' sums
 * are dealt into that many phases, so that every tap is again a plain run of floats. Cost for each
 * vector of results: an addition for each tap. */
#include "common/cpu/overlapped.h"
#include "common/cpu/shuffles.h"
#include "gaussian-blur/cpu-shrink.h"

/* Rows or phases summed down at once, and vectors summed across at once, to hide the latency of the
 * additions. */
#define TOGETHER 4
#define BLOCK 8
/* Long rows suit the memory, as long as the ring stays well within the second cache. */
#define RING_SIZE (256 << 10)
/* Rows made together are made in stretches of this many, whose sums stay in the first cache. */
#define STRETCH 256
#define MAX_RING (LS_MAX_TAPS + TOGETHER)

typedef struct
{
  int pitch, results_pitch;
  float *ring, *results;
  ptrdiff_t sums_size;
  uint8_t *column_sums; /* overlapped, [row][phase] */
  LsShrinker shrinker;
} Rows;

static int
count_inputs (const LsTaps *taps, int results)
{
  return ((results - 1) << taps->shift) + ls_count_taps (taps);
}

/* How many rows of results are made at once. */
static int
count_together (const LsSmooth *settings)
{
  return settings->down.shift == 0 && settings->across.shift == 0 ? TOGETHER : 1;
}

static int
count_ring_rows (const LsSmooth *settings)
{
  return count_inputs (&settings->down, count_together (settings));
}

static int
count_stretch (const LsSmooth *settings, int width)
{
  return count_together (settings) > 1 ? ls_min (width, STRETCH) : width;
}

/* The columns that are summed for this many results, in whole vectors. */
static int
count_columns (const LsSmooth *settings, int results)
{
  return ls_round_up (count_inputs (&settings->across, ls_round_up (results, LS_LANES)),
                      TOGETHER * LS_LANES);
}

static Rows
lay_out (const LsWork *work, int width, LsScratch *scratch)
{
  const LsSmooth *settings = work->settings;
  int stretch = count_stretch (settings, width);
  size_t channels = settings->working.channels;
  size_t sums = 4 * count_columns (settings, stretch) >> settings->across.shift;
  Rows rows = { ls_pitch (count_columns (settings, width), 4),
                ls_pitch (ls_round_up (stretch, LS_LANES), 4),
                .sums_size = (ptrdiff_t) ls_overlapped_size (sums) };

  rows.column_sums = ls_scratch_take (scratch, TOGETHER, rows.sums_size);
  rows.results = ls_scratch_take (scratch, TOGETHER * channels * rows.results_pitch, 4);
  rows.ring = ls_scratch_take (scratch, count_ring_rows (settings) * channels * rows.pitch, 4);
  if (settings->down.shift > 0 && work->in[0].layout.format.sample == LS_U8)
    rows.shrinker = ls_shrinker_lay_out (rows.pitch, scratch);
  return rows;
}

static LsTiling
tiling (const LsWork *work)
{
  const LsSmooth *settings = work->settings;
  int column_size = count_ring_rows (settings) * settings->working.channels * 4;
  int width = ls_clamp (RING_SIZE / column_size / 256 * 256, 512, 2048) >> settings->across.shift;
  LsScratch scratch = { 0 };

  lay_out (work, width, &scratch);
  return (LsTiling){ width, 512 >> settings->down.shift, scratch.used,
                     256 >> settings->across.shift };
}

/* Sums some vectors, which lie apart bytes from each other. Each tap is read offset bytes on. */
LS_INLINE void
sum_block (LsInts *results, int vectors, const void *const *taps, ptrdiff_t offset, ptrdiff_t apart,
           const LsTaps *settings, bool keeps_flat)
{
  int last = settings->last - settings->first;
  int pairs = ls_pairs (settings->first, settings->last);
  LsFloats sums[BLOCK];

#define TAP(k, i) ((LsFloats) ls_load ((const uint8_t *) taps[k] + offset + (i) *apart))
  LS_UNROLLED (i, vectors)
    sums[i] = ls_pair_term (settings->weights[0], TAP (0, i), TAP (last, i));
  for (int k = 1; k < pairs; k++)
    LS_UNROLLED (i, vectors)
      sums[i] += ls_pair_term (settings->weights[k], TAP (k, i), TAP (last - k, i));
  LS_UNROLLED (i, vectors)
    results[i] = ls_bits (ls_finish_sum (sums[i], TAP (pairs - 1, i), keeps_flat));
#undef TAP
}

LS_INLINE void
sum_across_as (float *out, const void *const *taps, ptrdiff_t offset, int count,
               const LsTaps *settings, bool keeps_flat)
{
  LsInts sums[BLOCK];
  int x = 0;

  for (; x + (BLOCK - 1) * LS_LANES < count;
       x += BLOCK * LS_LANES, offset += BLOCK * LS_OVERLAPPED_STRIDE)
    {
      sum_block (sums, BLOCK, taps, offset, LS_OVERLAPPED_STRIDE, settings, keeps_flat);
      LS_UNROLLED (i, BLOCK)
        ls_store (out + x + i * LS_LANES, sums[i]);
    }
  for (; x < count; x += LS_LANES, offset += LS_OVERLAPPED_STRIDE)
    {
      sum_block (sums, 1, taps, offset, LS_OVERLAPPED_STRIDE, settings, keeps_flat);
      ls_store (out + x, sums[0]);
    }
}

LS_NOINLINE void
sum_across (float *out, const void *const *taps, ptrdiff_t offset, int count,
            const LsTaps *settings, bool keeps_flat)
{
  if (keeps_flat)
    sum_across_as (out, taps, offset, count, settings, true);
  else
    sum_across_as (out, taps, offset, count, settings, false);
}

/* One row of the columns' sums, dealt into phases. */
LS_INLINE void
sum_down (const Rows *rows, const void *const *taps, ptrdiff_t offset, int count, int phases,
          const LsTaps *settings, bool keeps_flat)
{
  uint8_t *out = rows->column_sums + LS_OVERLAPPED_STRIDE;
  ptrdiff_t size = rows->sums_size;

  for (int x = 0; x < count;
       x += TOGETHER * LS_LANES, out += TOGETHER / phases * LS_OVERLAPPED_STRIDE)
    {
      LsInts sums[TOGETHER];

      sum_block (sums, TOGETHER, taps, 4 * (offset + x), LS_VECTOR_SIZE, settings, keeps_flat);
      LS_UNROLLED (group, TOGETHER / phases)
        {
          LsInts dealt[4];

          LS_EACH_CHANNEL (i, phases)
            dealt[i] = sums[group * phases + i];
          ls_unzip (dealt, phases);
          LS_EACH_CHANNEL (i, phases)
            ls_store_overlapped (out + i * size + group * LS_OVERLAPPED_STRIDE, dealt[i]);
        }
    }
}

/* TOGETHER rows of the columns' sums, each starting one tap later than the one before. The upper
 * and the lower taps of a pair each slide through TOGETHER registers. */
LS_INLINE void
sum_down_together (const Rows *rows, const void *const *taps, ptrdiff_t offset, int count,
                   const LsTaps *settings, bool keeps_flat)
{
  uint8_t *out = rows->column_sums + LS_OVERLAPPED_STRIDE;
  ptrdiff_t size = rows->sums_size;
  ptrdiff_t radius = settings->last;

#define TAP(k) ls_load_floats ((const float *) taps[k] + x)
  for (ptrdiff_t x = offset; x < offset + count; x += LS_LANES, out += LS_OVERLAPPED_STRIDE)
    {
      LsFloats sums[TOGETHER], upper[TOGETHER], lower[TOGETHER];

      LS_UNROLLED (i, TOGETHER)
        {
          upper[i] = TAP (i);
          lower[i] = TAP (2 * radius + i);
          sums[i] = ls_pair_term (settings->weights[0], upper[i], lower[i]);
        }
      LS_UNROLLED (k, LS_MAX_PAIRS - 1)
        {
          if (k == radius)
            break;
          LS_UNROLLED (i, TOGETHER - 1)
            {
              upper[i] = upper[i + 1];
              lower[TOGETHER - 1 - i] = lower[TOGETHER - 2 - i];
            }
          upper[TOGETHER - 1] = TAP (k + TOGETHER);
          lower[0] = TAP (2 * radius - 1 - k);
          LS_UNROLLED (i, TOGETHER)
            sums[i] += ls_pair_term (settings->weights[k + 1], upper[i], lower[i]);
        }
      LS_UNROLLED (i, TOGETHER)
        ls_store_overlapped (out + i * size,
                             ls_bits (ls_finish_sum (sums[i], TAP (radius + i), keeps_flat)));
    }
#undef TAP
}

/* One channel of up to TOGETHER rows, from the ring to the results. */
LS_INLINE void
sum_channel (const Rows *rows, const void *const *ring, const void *const *columns, int channel,
             int x, int width, int count, const LsSmooth *settings, bool keeps_flat)
{
  int inputs = count_inputs (&settings->across, width);
  ptrdiff_t offset = channel * rows->pitch + x;

  if (count_together (settings) > 1)
    sum_down_together (rows, ring, offset, inputs, &settings->down, keeps_flat);
  else if (settings->across.shift == 0)
    sum_down (rows, ring, offset, inputs, 1, &settings->down, keeps_flat);
  else if (settings->across.shift == 1)
    sum_down (rows, ring, offset, inputs, 2, &settings->down, keeps_flat);
  else
    sum_down (rows, ring, offset, inputs, 4, &settings->down, keeps_flat);

  for (int i = 0; i < count; i++)
    sum_across (rows->results + (i * settings->working.channels + channel) * rows->results_pitch,
                columns, i * rows->sums_size, width, &settings->across, keeps_flat);
}

/* How many rows, up to the newest, have one alpha all over. */
typedef struct
{
  int32_t bits;
  int rows;
} Evenness;

static Evenness
note_alpha (Evenness before, const float *alpha, int count)
{
  int32_t first = ls_load (alpha)[0];
  LsInts differences = { 0 };

  if (count < LS_LANES || ls_lane_bits (ls_load (alpha + count - LS_LANES) != first) != 0)
    return (Evenness){ 0 };
  for (int x = 0; x < count - LS_LANES; x += LS_LANES)
    differences |= ls_load (alpha + x) ^ first;
  if (ls_lane_bits (differences != 0) != 0)
    return (Evenness){ 0 };
  return (Evenness){ first, first == before.bits ? before.rows + 1 : 1 };
}

/* Where all its taps are alike, one result serves for the whole row. */
static void
sum_channels (const Rows *rows, const void *const *ring, const void *const *columns, int x,
              int width, int count, const LsSmooth *settings, bool even_alpha)
{
  int channels = settings->working.channels;

  for (int c = 0; c < channels; c++)
    {
      int summed = even_alpha && c == channels - 1 ? 1 : width;

      if (settings->keeps_flat)
        sum_channel (rows, ring, columns, c, x, summed, count, settings, true);
      else
        sum_channel (rows, ring, columns, c, x, summed, count, settings, false);
    }
  for (int i = 0; i < count && even_alpha; i++)
    {
      float *alpha = rows->results + ((i + 1) * channels - 1) * rows->results_pitch;
      LsInts result = ls_bits (ls_floats (alpha[0]));

      for (int at = 0; at < width; at += LS_LANES)
        ls_store (alpha + at, result);
    }
}

static void
point_at_columns (const void *columns[LS_MAX_TAPS], const Rows *rows, const LsTaps *across)
{
  int phases = 1 << across->shift;

  for (int k = 0; k < ls_count_taps (across); k++)
    columns[k] = rows->column_sums + LS_OVERLAPPED_STRIDE + k % phases * rows->sums_size
                 + ls_overlapped_offset (k / phases * 4);
}

/* The first row of the image that a tile reaches. */
static LsSpan
first_span (const LsSmooth *settings, LsRect tile)
{
  return (LsSpan){ (tile.x << settings->across.shift) + settings->across.first,
                   (tile.y << settings->down.shift) + settings->down.first,
                   count_inputs (&settings->across, tile.width) };
}

/* Writes rows from the top for as long as the shrinker can sum their columns. Returns how many. */
static int
smooth_opaque_bytes (const LsWork *work, LsRect tile, Rows *rows, const void *const *columns)
{
  LsSmooth across = *(const LsSmooth *) work->settings;
  LsSpan span = first_span (&across, tile);
  const void *ring[MAX_RING] = { rows->ring };

  if (!ls_shrinker_fits (work, span.x, span.count))
    return 0;
  across.down = (LsTaps){ across.down.shift, .weights = { 0.5f } };
  for (span.y = tile.y; span.y < tile.y + tile.height; span.y++)
    {
      if (!ls_shrinker_read (&rows->shrinker, work, tile, span, rows->ring, rows->pitch))
        break;
      sum_channels (rows, ring, columns, 0, tile.width, 1, &across,
                    across.working.channels % 2 == 0);
      ls_write_values (&work->out, (LsSpan){ tile.x, span.y, tile.width }, &across.working,
                       rows->results, rows->results_pitch);
    }
  return span.y - tile.y;
}

static void
smooth_values (const LsWork *work, LsRect tile, const Rows *rows, const void *const *columns)
{
  const LsSmooth *settings = work->settings;
  const LsTaps *down = &settings->down;
  int channels = settings->working.channels;
  int ring_rows = count_ring_rows (settings);
  int together = count_together (settings);
  int stretch = count_stretch (settings, tile.width);
  LsSpan next = first_span (settings, tile);
  int slot = 0;
  Evenness alpha = { 0 };
  /* The ring's rows twice over, so that any of them starts a list of all. */
  const void *ring[2 * MAX_RING];

  for (int k = 0; k < 2 * ring_rows; k++)
    ring[k] = rows->ring + k % ring_rows * channels * rows->pitch;
  for (int y = tile.y; y < tile.y + tile.height; y += together)
    {
      int count = ls_min (together, tile.y + tile.height - y);

      /* Rows below the tile's reach may not exist yet; their sums are never used. */
      for (; next.y <= ((y + together - 1) << down->shift) + down->last; next.y++)
        {
          float *row = (float *) ring[slot];

          if (next.y <= ((y + count - 1) << down->shift) + down->last)
            {
              ls_read_values (&work->in[0], next, &settings->working, row, rows->pitch);
              if (channels % 2 == 0)
                alpha = note_alpha (alpha, row + (channels - 1) * rows->pitch, next.count);
            }
          slot = slot + 1 < ring_rows ? slot + 1 : 0;
        }
      for (int x = 0; x < tile.width; x += stretch)
        {
          int width = ls_min (stretch, tile.width - x);

          sum_channels (rows, ring + slot, columns, x, width, count, settings,
                        alpha.rows >= ring_rows);
          for (int i = 0; i < count; i++)
            ls_write_values (&work->out, (LsSpan){ tile.x + x, y + i, width }, &settings->working,
                             rows->results + i * channels * rows->results_pitch,
                             rows->results_pitch);
        }
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  LsScratch scratch = { memory };
  Rows rows = lay_out (work, tile.width, &scratch);
  const void *columns[LS_MAX_TAPS];

  /* Lanes past the end are summed too, and stale bits there could be slow denormals. */
  memset (memory, 0, scratch.used);
  point_at_columns (columns, &rows, &((const LsSmooth *) work->settings)->across);

  int done = smooth_opaque_bytes (work, tile, &rows, columns);

  smooth_values (work, (LsRect){ tile.x, tile.y + done, tile.width, tile.height - done }, &rows,
                 columns);
}

const LsRoutine LS_CPU (ls_smooth) = { tiling, run };
