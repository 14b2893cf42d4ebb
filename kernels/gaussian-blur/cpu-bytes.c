/* The fixed-point FIR, on interleaved samples in 16-bit lanes. Columns are summed straight from the
 * image, or from a ring of rows that had to be converted, and their sums along the row. Cost for
 * each pair of taps: two adds and a multiply. */
#include "gaussian-blur/cpu-bytes.h"

#include "common/cpu/overlapped.h"

/* Rows summed down at once, sharing their loads, and vectors summed across at once. */
#define TOGETHER 4
#define BLOCK 8
#define BLOCK_SAMPLES (BLOCK * LS_SHORT_LANES)
/* Samples before a row of sums, for the columns left of the picture. */
#define LEAD ls_round_up (4 * LS_MAX_PAIRS, LS_SHORT_LANES)
#define SUMS_SIZE ((ptrdiff_t) ls_overlapped_size (2 * (LS_SWEEP_SAMPLES + 3 * LEAD)))
#define MAX_RING (LS_MAX_TAPS + TOGETHER)

/* A direction's taps, ready for the vector unit. */
typedef struct
{
  int radius, outer;
  LsShorts bias;
  LsShorts weights[LS_MAX_PAIRS];
  ptrdiff_t offsets[LS_MAX_PAIRS][2]; /* of each pair, in an overlapped row */
} Weights;

/* The columns that a tile reaches, in samples: those in the picture, and how many lie beside it. */
typedef struct
{
  int x; /* the first pixel inside */
  int before, inside, after;
  int spacing;
} Columns;

/* Known at compile time in every loop. */
typedef struct
{
  bool linear;
  bool mixed; /* whether pixels may be less than opaque */
} Kind;

typedef struct
{
  uint8_t *sums; /* TOGETHER overlapped rows */
  uint8_t *results, *ring;
  int ring_rows;
  ptrdiff_t ring_pitch;
} Rows;

static Rows
lay_out (const LsSmoothBytes *settings, int samples, LsScratch *scratch)
{
  Rows rows = { .ring_rows = 2 * settings->down.radius + TOGETHER,
                .ring_pitch = 2 * ls_pitch (samples + 2 * LEAD, 2) };

  rows.sums = ls_scratch_take (scratch, TOGETHER, SUMS_SIZE);
  rows.results = ls_scratch_take (scratch, samples, 1);
  rows.ring = ls_scratch_take (scratch, rows.ring_rows, rows.ring_pitch);
  return rows;
}

size_t
ls_sweep_scratch (const LsSmoothBytes *settings, int samples)
{
  LsScratch scratch = { 0 };

  lay_out (settings, samples, &scratch);
  return scratch.used;
}

LS_INLINE bool
has_ring (Kind kind)
{
  return kind.linear || kind.mixed;
}

static void
spread_weights (Weights *weights, const LsByteTaps *taps, Columns columns)
{
  int first = LEAD - columns.before;

  weights->radius = taps->radius;
  weights->outer = taps->outer;
  weights->bias = ls_shorts (taps->bias);
  for (int k = 0; k <= taps->radius; k++)
    {
      weights->weights[k] = ls_shorts (taps->weights[k]);
      weights->offsets[k][0] = ls_overlapped_offset (2 * (first + k * columns.spacing));
      weights->offsets[k][1] =
          ls_overlapped_offset (2 * (first + (2 * taps->radius - k) * columns.spacing));
    }
}

/* Clears the pixels of RGBA whose alpha lane is not the given one. */
LS_INLINE LsShorts
keep_opaque (LsShorts lanes, LsShorts judged, uint16_t opaque)
{
  return lanes & (LsShorts) ((LsLongs) judged >> 48 == opaque);
}

LS_INLINE void
convert_vectors (uint16_t *values, const uint8_t *samples, int vectors, Kind kind)
{
  LsShorts lanes[TOGETHER];

  LS_UNROLLED (i, vectors)
    {
      lanes[i] = ls_widen_bytes_high (samples + i * LS_SHORT_LANES);
      if (kind.mixed)
        lanes[i] = keep_opaque (lanes[i], lanes[i], 255 << 8);
      lanes[i] = ls_byte_value (lanes[i], kind.linear);
    }
  LS_UNROLLED (i, vectors)
    ls_store (values + i * LS_SHORT_LANES, (LsInts) lanes[i]);
}

LS_INLINE void
convert_row (uint16_t *values, const uint8_t *samples, int count, Kind kind)
{
  int x = 0;

  for (; x + TOGETHER * LS_SHORT_LANES <= count; x += TOGETHER * LS_SHORT_LANES)
    convert_vectors (values + x, samples + x, TOGETHER, kind);
  for (; x < count; x += LS_SHORT_LANES)
    {
      uint8_t end[LS_SHORT_LANES];

      memset (end, 255, sizeof end);
      convert_vectors (values + x, memcpy (end, samples + x, ls_min (count - x, sizeof end)), 1,
                       kind);
    }
}

/* Straight from the image, a tap is held times 256, so the mean of two is the sum of their values.
 */
LS_INLINE LsShorts
load_tap (const uint8_t *row, ptrdiff_t x, Kind kind)
{
  return has_ring (kind) ? (LsShorts) ls_load (row + 2 * x) : ls_widen_bytes_high (row + x);
}

LS_INLINE LsShorts
add_taps (LsShorts a, LsShorts b, Kind kind)
{
  return has_ring (kind) ? a + b : ls_mean (a, b);
}

/* The upper and the lower taps of a pair each slide through TOGETHER registers. Returns the AND
 * of the lowest taps. */
LS_INLINE LsShorts
sum_columns (LsShorts sums[TOGETHER], const uint8_t *const *taps, ptrdiff_t x, ptrdiff_t radius,
             ptrdiff_t outer, const Weights *weights, Kind kind)
{
  LsShorts upper[TOGETHER], lower[TOGETHER];

  LS_UNROLLED (i, TOGETHER)
    {
      upper[i] = load_tap (taps[i], x, kind);
      lower[i] = load_tap (taps[2 * radius + i], x, kind);
      sums[i] = weights->bias
                + ls_multiply_high (add_taps (upper[i], lower[i], kind), weights->weights[0]);
    }

  LsShorts common = lower[0] & lower[1] & lower[2] & lower[3];

  LS_UNROLLED (k, LS_MAX_PAIRS - 1)
    {
      if (k == radius)
        break;
      if (kind.linear && __builtin_expect (k + 1 == outer, 0))
        LS_UNROLLED (i, TOGETHER)
          sums[i] >>= LS_OUTER_SHIFT;
      LS_UNROLLED (i, TOGETHER - 1)
        {
          upper[i] = upper[i + 1];
          lower[TOGETHER - 1 - i] = lower[TOGETHER - 2 - i];
        }
      upper[TOGETHER - 1] = load_tap (taps[k + TOGETHER], x, kind);
      lower[0] = load_tap (taps[2 * radius - 1 - k], x, kind);
      LS_UNROLLED (i, TOGETHER)
        sums[i] += ls_multiply_high (add_taps (upper[i], lower[i], kind), weights->weights[k + 1]);
    }
  return common;
}

/* Fills TOGETHER overlapped rows with count samples, in whole vectors. newest are the image's
 * rows that were read last. Returns the AND of their taps. */
LS_INLINE LsShorts
sum_down (uint8_t *out, const uint8_t *const *taps, const uint8_t *const *newest, ptrdiff_t ahead,
          int count, const Weights *weights, Kind kind)
{
  ptrdiff_t radius = weights->radius, outer = weights->outer;
  LsShorts common = ls_shorts (0xffff);

  for (ptrdiff_t x = 0, turn = 0; x < count;
       x += LS_SHORT_LANES, out += LS_OVERLAPPED_STRIDE, turn++)
    {
      LsShorts sums[TOGETHER];

      /* A cache line lasts for some turns, so the coming rows take theirs. */
      LS_UNROLLED (i, LS_LANES == 16 ? 2 : 1)
        ls_prefetch (newest[(turn + 2 * i) % TOGETHER], ahead + x, 1);
      common &= sum_columns (sums, taps, x, radius, outer, weights, kind);
      LS_UNROLLED (i, TOGETHER)
        ls_store_overlapped (out + i * SUMS_SIZE, (LsInts) ls_column_value (sums[i], kind.linear));
    }
  return common;
}

/* The image's rows may end within a vector, so their last samples go by way of a copy. */
LS_NOINLINE LsShorts
sum_image_down (uint8_t *out, const uint8_t *const *taps, ptrdiff_t ahead, int count,
                const Weights *weights)
{
  int whole = count / LS_SHORT_LANES * LS_SHORT_LANES;
  const uint8_t *const *newest = taps + 2 * weights->radius;
  uint8_t ends[MAX_RING][LS_SHORT_LANES];
  const uint8_t *end_taps[MAX_RING];
  LsShorts common = sum_down (out, taps, newest, ahead, whole, weights, (Kind){ 0 });

  if (whole == count)
    return common;
  for (int k = 0; k < 2 * weights->radius + TOGETHER; k++)
    {
      memset (ends[k], 255, sizeof *ends);
      end_taps[k] = memcpy (ends[k], taps[k] + whole, count - whole);
    }
  return common
         & sum_down (out + ls_overlapped_offset (2 * whole), end_taps, newest, 0, 1, weights,
                     (Kind){ 0 });
}

/* Copies the sums of the pixel at sample from to count samples, starting at sample to. */
static void
repeat_sums (uint8_t *row, int from, int to, int count, int spacing)
{
  for (int c = 0; c < spacing; c++)
    {
      const uint8_t *sum = row + ls_overlapped_offset (2 * (from + c));

      for (int i = c; i < count; i += spacing)
        ls_set_overlapped (row, 2 * (to + i), sum, 2);
    }
}

LS_INLINE void
add_pairs (LsShorts sums[BLOCK], int vectors, const uint8_t *row, int first, int end,
           const Weights *weights)
{
  for (int k = first; k < end; k++)
    {
      const uint8_t *left = row + weights->offsets[k][0];
      const uint8_t *right = row + weights->offsets[k][1];

      LS_UNROLLED (i, vectors)
        sums[i] += ls_multiply_high ((LsShorts) ls_load (left + i * LS_OVERLAPPED_STRIDE)
                                         + (LsShorts) ls_load (right + i * LS_OVERLAPPED_STRIDE),
                                     weights->weights[k]);
    }
}

/* Gives samples. Where mixed, a pixel that is left to the floats is 0. */
LS_INLINE void
sum_block (LsShorts sums[BLOCK], int vectors, const uint8_t *row, const Weights *weights,
           uint16_t opaque_sum, Kind kind)
{
  int radius = weights->radius;
  int outer = kind.linear ? weights->outer : 0;
  const uint8_t *centre = row + weights->offsets[radius][0];

  LS_UNROLLED (i, vectors)
    sums[i] = weights->bias;
  if (outer > 0)
    {
      add_pairs (sums, vectors, row, 0, outer, weights);
      LS_UNROLLED (i, vectors)
        sums[i] >>= LS_OUTER_SHIFT;
    }
  LS_UNROLLED (i, vectors)
    sums[i] += ls_multiply_high (2 * (LsShorts) ls_load (centre + i * LS_OVERLAPPED_STRIDE),
                                 weights->weights[radius]);
  add_pairs (sums, vectors, row, outer, radius, weights);
  LS_UNROLLED (i, vectors)
    {
      LsShorts samples = ls_byte_sample (sums[i], kind.linear);

      sums[i] = kind.mixed ? keep_opaque (samples, sums[i], opaque_sum) : samples;
    }
}

LS_INLINE void
sum_across (uint8_t *out, ptrdiff_t ahead, const uint8_t *row, int count, const Weights *weights,
            uint16_t opaque_sum, Kind kind)
{
  LsShorts sums[BLOCK];
  int x = 0;

  for (; x + BLOCK_SAMPLES <= count; x += BLOCK_SAMPLES, row += BLOCK * LS_OVERLAPPED_STRIDE)
    {
      ls_prefetch (out + x, ahead, BLOCK_SAMPLES);
      sum_block (sums, BLOCK, row, weights, opaque_sum, kind);
      LS_UNROLLED (i, BLOCK / 2)
        ls_narrow_byte_pair (out + x + 2 * i * LS_SHORT_LANES, sums[2 * i], sums[2 * i + 1]);
    }
  for (; x < count; x += LS_SHORT_LANES, row += LS_OVERLAPPED_STRIDE)
    {
      sum_block (sums, 1, row, weights, opaque_sum, kind);
      ls_narrow_some_bytes (out + x, count - x, sums[0]);
    }
}

/* Copies the RGBA pixels that are not 0. */
static void
overlay (uint8_t *out, const uint8_t *results, int count)
{
  int x = 0;

  for (; x + LS_VECTOR_SIZE <= count; x += LS_VECTOR_SIZE)
    ls_store (out + x, ls_select_ints (ls_load (results + x) == 0, ls_load (out + x),
                                       ls_load (results + x)));
  for (; x < count; x += 4)
    if (results[x + 3] != 0)
      memcpy (out + x, results + x, 4);
}

static Columns
find_columns (const LsPlane *in, LsRect tile, int radius)
{
  int spacing = in->layout.format.channels;
  int first = tile.x - radius;
  int end = tile.x + tile.width + radius;
  int first_inside = ls_max (first, 0);
  int end_inside = ls_min (end, in->layout.width);

  return (Columns){ first_inside, (first_inside - first) * spacing,
                    (end_inside - first_inside) * spacing, (end - end_inside) * spacing, spacing };
}

LS_INLINE int
sweep (const LsWork *work, LsRect tile, void *memory, Kind kind)
{
  const LsSmoothBytes *settings = work->settings;
  const LsPlane *in = &work->in[0];
  Columns columns = find_columns (in, tile, settings->across.radius);
  int samples = tile.width * columns.spacing;
  LsScratch scratch = { memory };
  Rows rows = lay_out (settings, samples, &scratch);
  uint8_t *sums = rows.sums + LS_OVERLAPPED_STRIDE;
  LsShorts opaque =
      has_ring (kind) ? ls_byte_value (ls_shorts (255 << 8), kind.linear) : ls_shorts (255 << 8);
  Weights across, down;

  spread_weights (&down, &settings->down, columns);
  spread_weights (&across, &settings->across, columns);
  for (int done = 0; done < tile.height; done += TOGETHER)
    {
      int count = ls_min (TOGETHER, tile.height - done);
      const uint8_t *lines[MAX_RING], *ring[MAX_RING];

      /* Rows below the tile's reach may not exist yet. */
      for (int k = 0; k < rows.ring_rows; k++)
        {
          lines[k] = ls_pixel_at (
              in, columns.x, tile.y + done + ls_min (k - down.radius, count - 1 + down.radius));
          ring[k] = rows.ring + (done + k) % rows.ring_rows * rows.ring_pitch;
          if (has_ring (kind) && (done == 0 || k >= 2 * down.radius))
            convert_row ((uint16_t *) ring[k], lines[k], columns.inside, kind);
        }

      uint8_t *first = sums + ls_overlapped_offset (2 * LEAD);
      LsShorts common =
          has_ring (kind)
              ? sum_down (first, ring, lines + 2 * down.radius, ls_prefetch_distance (in),
                          columns.inside, &down, kind)
              : sum_image_down (first, lines, ls_prefetch_distance (in), columns.inside, &down);

      /* No tap is greater than an opaque one, so none but that has all its bits. */
      if (!kind.mixed && columns.spacing == 4
          && ls_lane_bits ((LsInts) ((LsLongs) (common ^ opaque) >> 48) != 0) != 0)
        return done;
      for (int i = 0, end = LEAD + columns.inside; i < count; i++)
        {
          uint8_t *row = sums + i * SUMS_SIZE;
          uint8_t *out = ls_pixel_at (&work->out, tile.x, tile.y + done + i);

          repeat_sums (row, LEAD, LEAD - columns.before, columns.before, columns.spacing);
          repeat_sums (row, end - columns.spacing, end, columns.after, columns.spacing);
          sum_across (kind.mixed ? rows.results : out,
                      kind.mixed ? 0 : ls_prefetch_distance (&work->out), row, samples, &across,
                      settings->opaque_sum, kind);
          if (kind.mixed)
            overlay (out, rows.results, samples);
        }
    }
  return tile.height;
}

int
ls_sweep_opaque (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSmoothBytes *settings = work->settings;
  LsRect above = { tile.x - settings->across.radius, tile.y - settings->down.radius,
                   tile.width + 2 * settings->across.radius, 2 * settings->down.radius + 1 };

  /* The sweep checks only the rows that enter its reach. */
  if (!ls_is_opaque (&work->in[0], above, 0))
    return 0;
  if (settings->linear)
    return sweep (work, tile, scratch, (Kind){ .linear = true });
  return sweep (work, tile, scratch, (Kind){ 0 });
}

void
ls_sweep_mixed (const LsWork *work, LsRect tile, void *scratch)
{
  if (((const LsSmoothBytes *) work->settings)->linear)
    sweep (work, tile, scratch, (Kind){ .linear = true, .mixed = true });
  else
    sweep (work, tile, scratch, (Kind){ .mixed = true });
}
