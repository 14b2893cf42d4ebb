/* Sliding histograms, at a cost that hardly grows with the radius.
 *
 * Each column of a tile keeps the votes and colour sums of its 2 radius + 1 rows, by bin; a new
 * row adds one pixel to each column and removes one. Along the row the window's votes stay in
 * registers as keys (cpu-keys.h), adding one column and dropping one, for the bins that are
 * present. Colour is summed for the winning bin alone: it slides while the winner stays, and is
 * summed afresh where it changes. No branch depends on a single pixel. */
#include "oil-paint/cpu-columns.h"
#include "oil-paint/cpu-keys.h"

/* How many vectors of keys one sweep along the row holds. */
#define SWEEP_VECTORS 4
#define LONG_LANES (LS_LANES / 2)

static LsTiling
tiling (const LsWork *work)
{
  const LsOilPaint *settings = work->settings;
  int width = settings->radius > 40                            ? 512
              : settings->levels > 64 && settings->radius < 16 ? 128
                                                               : 256;
  LsScratch scratch = { 0 };

  lay_out (work, width, ls_has_alpha (work->out.layout.format), &scratch);
  return (LsTiling){ width, ls_clamp (32 * settings->radius, 256, 1024), scratch.used };
}

/* Slides the window along the row for count vectors of bins, and lowers tile->least to them. */
LS_INLINE void
sweep (const Tile *tile, const int *vectors, int count, bool first, int bits)
{
  const LsInts *columns[SWEEP_VECTORS];
  LsInts keys[SWEEP_VECTORS];
  LsInts *least = tile->least;
  ptrdiff_t reach = tile->side - 1;
  ptrdiff_t width = tile->width;

  LS_UNROLLED (i, count)
    {
      columns[i] = (const LsInts *) tile->counts + vectors[i] * tile->pitch;
      keys[i] = keys_empty (vectors[i] * LS_VECTOR_SIZE * 8 / bits, tile->widths.tag_bits, bits);
    }
  for (ptrdiff_t x = 0; x < reach; x++)
    {
      LS_UNROLLED (i, count)
        keys[i] = keys_subtract (keys[i], ls_load (columns[i] + x), bits);
    }

  for (ptrdiff_t x = 0; x < width; x++)
    {
      LsInts lowest = least[x];

      LS_UNROLLED (i, count)
        {
          keys[i] = keys_subtract (keys[i], ls_load (columns[i] + x + reach), bits);
          lowest = first && i == 0 ? keys[i] : keys_least (lowest, keys[i], bits);
          keys[i] = keys_add (keys[i], ls_load (columns[i] + x), bits);
        }
      least[x] = lowest;
    }
}

LS_INLINE void
sweep_some (const Tile *tile, const int *vectors, int count, bool first, int bits)
{
  if (count == 1)
    sweep (tile, vectors, 1, first, bits);
  else if (count == 2)
    sweep (tile, vectors, 2, first, bits);
  else if (count == 3)
    sweep (tile, vectors, 3, first, bits);
  else
    sweep (tile, vectors, SWEEP_VECTORS, first, bits);
}

/* Finds the fullest bin and its votes for each pixel of the row. */
LS_INLINE void
elect (const Tile *tile, int bits)
{
  int bins_per_vector = LS_VECTOR_SIZE * 8 / bits;
  int vectors[256] = { 0 };
  int count = 0;
  uint32_t present = 0;

  for (int i = 0; i <= tile->side; i++)
    present |= tile->present[i];
  for (int bin = 0; bin < tile->levels; bin += bins_per_vector)
    {
      vectors[count] = bin / bins_per_vector;
      count += (present >> bin / 8 & ((1 << (bins_per_vector + 7) / 8) - 1)) != 0;
    }

  sweep_some (tile, vectors, count, true, bits);
  for (int i = SWEEP_VECTORS; i < count; i += SWEEP_VECTORS)
    sweep_some (tile, vectors + i, count - i, false, bits);

  const LsInts *least = tile->least;
  uint32_t *restrict winners = tile->winners;
  uint32_t *restrict votes = tile->votes;
  int tag_bits = tile->widths.tag_bits;
  int width = tile->width;

#pragma GCC unroll 4
  for (int x = 0; x < width; x++)
    {
      uint64_t key = keys_find_least (least[x], bits);

      winners[x] = key;
      if (bits == 64)
        votes[x] = (WIDE_KEY_MOST - key) >> 8;
    }
  for (int x = 0; x < width; x++)
    {
      uint32_t key = winners[x];
      uint32_t tag = key & ((1u << tag_bits) - 1);

      winners[x] = bits == 16 ? tag * 8 + (key >> 16) : tag;
      if (bits < 64)
        votes[x] = (bits == 16 ? ~key & 0xffff : ~key) >> tag_bits;
    }
}

LS_INLINE uint64_t
sum_words (const uint64_t *words, int whole_vectors, LsLongs last_lanes)
{
  LsLongs sums = (LsLongs) ls_load (words + whole_vectors * LONG_LANES) & last_lanes;

  for (int i = 0; i < whole_vectors; i++)
    sums += (LsLongs) ls_load (words + i * LONG_LANES);
  if (LS_LANES > 8)
    sums += (LsLongs) LS_SHUFFLE ((LsInts) sums, (LsInts) sums, LS_SWAP_LANES, 8);
  if (LS_LANES > 4)
    sums += (LsLongs) LS_SHUFFLE ((LsInts) sums, (LsInts) sums, LS_SWAP_LANES, 4);
  return sums[0] + sums[1];
}

/* Gives each pixel the place of its window in the winner's sums, and a mask that says whether the
 * pixel before had the same winner. Lists the others, and returns their number. */
static size_t
find_changes (const Tile *tile)
{
  uint32_t *changes = tile->changes;
  int width = tile->width;

  for (int start = 0; start < width; start += 64)
    {
      uint64_t changed = 0;

      for (int x = start; x < ls_min (start + 64, width); x += LS_LANES)
        {
          LsInts pixel = LS_LANE_NUMBERS + x;
          LsInts winner = ls_load (tile->winners + x) & (pixel < width);
          LsInts stays = (winner == ls_load (tile->winners + x - 1)) & (pixel > 0);

          ls_store (tile->windows + x, winner * tile->pitch + pixel);
          ls_store (tile->stays + x, stays);
          changed |= (uint64_t) ls_lane_bits (~stays & (pixel < width)) << (x - start);
        }
      for (; changed != 0; changed &= changed - 1)
        *changes++ = start + __builtin_ctzll (changed);
    }
  return changes - tile->changes;
}

/* Fills tile->totals with the colour sums of each pixel's winner: first with each window's step
 * from the one before, or its whole sum where the winner changes, and then with their running sum.
 */
static void
sum_colours (const Tile *tile)
{
  const uint32_t *windows = tile->windows;
  const uint32_t *changes = tile->changes;
  const int32_t *stays = tile->stays;
  size_t side = tile->side;
  size_t width = tile->width;
  size_t n_changes = find_changes (tile);
  LsLongs last_lanes = (LsLongs) (LS_LANE_NUMBERS / 2 < (int) (side % LONG_LANES));

  for (int word = 0; word < tile->widths.words; word++)
    {
      const uint64_t *sums = tile->sums + word * tile->levels * tile->pitch;
      const uint64_t *entering = sums + side - 1;
      const uint64_t *leaving = sums - 1;
      uint64_t *totals = tile->totals + word * tile->pitch;
      uint64_t carried = 0;

#pragma GCC unroll 4
      for (size_t x = 1; x < width; x++)
        totals[x] = entering[windows[x]] - leaving[windows[x]];
      for (size_t i = 0; i < n_changes; i++)
        totals[changes[i]] = sum_words (sums + windows[changes[i]], side / LONG_LANES, last_lanes);
#pragma GCC unroll 4
      for (size_t x = 0; x < width; x++)
        totals[x] = carried = (carried & (int64_t) stays[x]) + totals[x];
    }
}

/* Rounds half up. The quotients are exact: each precision tells a whole number from the nearest
 * fraction that its sums and votes can make. */
static void
divide (const Tile *tile, int channel, int32_t *restrict means)
{
  int bits = tile->widths.field_bits;
  int shift = channel % (64 / bits) * bits;
  const uint64_t *totals = tile->totals + channel / (64 / bits) * tile->pitch;
  const uint32_t *votes = tile->votes;
  int width = tile->width;

  if (tile->format.sample == LS_FLOAT)
    for (int x = 0; x < width; x++)
      {
        const uint64_t *high = tile->totals + 2 * channel * tile->pitch + x;
        float mean = ls_oil_float_mean ((int64_t) high[0], (int64_t) high[tile->pitch],
                                        votes[x] | !votes[x]);

        memcpy (&means[x], &mean, sizeof mean);
      }
  else if (bits == 21)
    for (int x = 0; x < width; x++)
      {
        int32_t sum = (int32_t) (totals[x] >> shift) & 0x1fffff;
        int32_t count = (int32_t) votes[x];

        means[x] = (int32_t) ((float) (2 * sum + count) / (float) ls_max (2 * count, 1));
      }
  else
    for (int x = 0; x < width; x++)
      {
        /* Numbers under 2^52 become doubles by their bits, which every vector unit can do. */
        uint64_t sum = totals[x] >> shift & (bits == 32 ? UINT32_MAX : UINT64_MAX);
        uint64_t count = votes[x] | !votes[x];
        union
        {
          uint64_t bits;
          double value;
        } dividend = { (2 * sum + count) | 0x4330000000000000 },
          divisor = { 2 * count | 0x4330000000000000 };

        means[x] = (int32_t) ((dividend.value - 0x1p52) / (divisor.value - 0x1p52));
      }
}

static void
write_row (const Tile *tile, const LsWork *work, LsSpan span)
{
  LsFormat format = tile->format;
  int pitch = tile->pitch;

  if (tile->widths.weighted)
    ls_read_samples (&work->in[0], span, tile->samples, pitch);
  else if (ls_has_alpha (format))
    for (int x = 0; x < span.count; x += LS_LANES)
      ls_store (tile->samples + ls_colours (format) * pitch + x,
                ls_value_sample (ls_floats (ls_full (format)), format));

  for (int c = 0; c < ls_colours (format); c++)
    {
      int32_t *samples = tile->samples + c * pitch;

      divide (tile, c, tile->widths.weighted ? tile->fields : samples);
      for (int x = 0; x < span.count && tile->widths.weighted; x += LS_LANES)
        ls_store (samples + x, ls_select_ints (ls_load (tile->votes + x) == 0,
                                               ls_load (samples + x), ls_load (tile->fields + x)));
    }
  ls_write_samples (&work->out, span, tile->samples, pitch);
}

LS_INLINE void
paint (const Tile *tile, const LsWork *work, LsRect rect, int bits)
{
  int radius = tile->side / 2;

  memset (tile->counts, 0, tile->state_size);
  memset (tile->present, 0, (tile->side + 1) * sizeof *tile->present);
  for (int index = 0; index < rect.height + 2 * radius; index++)
    {
      read_row (tile, &work->in[0], rect.x - radius, rect.y - radius + index, index);
      count_row (tile, index, 1, bits);
      if (index >= tile->side)
        count_row (tile, index - tile->side, -1, bits);
      if (index >= 2 * radius)
        {
          elect (tile, bits);
          sum_colours (tile);
          write_row (tile, work, (LsSpan){ rect.x, rect.y + index - 2 * radius, rect.width });
        }
    }
}

static void
run (const LsWork *work, LsRect rect, void *memory)
{
  const LsOilPaint *settings = work->settings;
  bool weighted = !ls_is_opaque (&work->in[0], rect, settings->radius);
  Tile tile = lay_out (work, rect.width, weighted, &(LsScratch){ memory });

  if (tile.widths.key_bits == 16)
    paint (&tile, work, rect, 16);
  else if (tile.widths.key_bits == 32)
    paint (&tile, work, rect, 32);
  else
    paint (&tile, work, rect, 64);
}

const LsRoutine LS_CPU (ls_oil_paint) = { tiling, run };
