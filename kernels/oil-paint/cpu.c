/* Sliding histograms, at a cost that hardly grows with the radius.
 *
 * Each column of a tile keeps the votes and colour sums of its 2 radius + 1 rows, by bin; a new
 * row adds one pixel to each column and removes one. Along the row the window's votes stay in
 * registers as keys (cpu-keys.h), adding one column and dropping one, for the bins that are
 * present. Colour is summed for the winning bin alone: it slides while the winner stays, and is
 * summed anew where it changes. No branch depends on a single pixel. */
#include "oil-paint/cpu-columns.h"
#include "oil-paint/cpu-keys.h"
#include "oil-paint/cpu-means.h"

/* How many vectors of keys one sweep along the row holds. */
#define SWEEP_VECTORS 4
#define LONG_LANES (LS_LANES / 2)

/* Integer samples spend their time in the cache, which wider vectors of keys only fill sooner. */
static const LsRoutine *
find_narrower (const LsWork *work)
{
#if LS_LANES == 16
  if (work->out.layout.format.sample != LS_FLOAT)
    return &ls_oil_paint_avx2;
#endif
  return NULL;
}

static LsTiling
tiling (const LsWork *work)
{
  if (find_narrower (work) != NULL)
    return find_narrower (work)->tiling (work);

  const LsOilPaint *settings = work->settings;
  int width = settings->radius >= 24 ? 512 : 256;
  LsScratch scratch = { 0 };

  lay_out (work, width, ls_has_alpha (work->out.layout.format), false, &scratch);
  return (LsTiling){ width, ls_clamp (32 * settings->radius, 256, 1024), scratch.used };
}

/* Slides the window along the row for count vectors of bins. The last sweep leaves each pixel's
 * least key among the winners; those before it hand theirs on in tile->least. */
LS_INLINE void
sweep (const Tile *tile, const int *vectors, int count, bool first, bool last, int bits)
{
  const LsInts *columns[SWEEP_VECTORS];
  LsInts keys[SWEEP_VECTORS];
  LsInts *least = tile->least;
  uint32_t *winners = tile->winners;
  uint32_t *votes = tile->votes;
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

#pragma GCC unroll 2
  for (ptrdiff_t x = 0; x < width; x++)
    {
      LsInts lowest = least[x];

      LS_UNROLLED (i, count)
        {
          keys[i] = keys_subtract (keys[i], ls_load (columns[i] + x + reach), bits);
          lowest = first && i == 0 ? keys[i] : keys_least (lowest, keys[i], bits);
          keys[i] = keys_add (keys[i], ls_load (columns[i] + x), bits);
        }
      if (!last)
        {
          least[x] = lowest;
          continue;
        }

      uint64_t key = keys_find_least (lowest, bits);

      winners[x] = key;
      if (bits == 64)
        votes[x] = (WIDE_KEY_MOST - key) >> 8;
    }
}

LS_INLINE void
sweep_last (const Tile *tile, const int *vectors, int count, bool first, int bits)
{
  if (count == 1)
    sweep (tile, vectors, 1, first, true, bits);
  else if (count == 2)
    sweep (tile, vectors, 2, first, true, bits);
  else if (count == 3)
    sweep (tile, vectors, 3, first, true, bits);
  else
    sweep (tile, vectors, SWEEP_VECTORS, first, true, bits);
}

LS_INLINE void
sweep_all (const Tile *tile, const int *vectors, int count, int bits)
{
  int done = SWEEP_VECTORS;

  if (count <= SWEEP_VECTORS)
    {
      sweep_last (tile, vectors, count, true, bits);
      return;
    }
  sweep (tile, vectors, SWEEP_VECTORS, true, false, bits);
  for (; count - done > SWEEP_VECTORS; done += SWEEP_VECTORS)
    sweep (tile, vectors + done, SWEEP_VECTORS, false, false, bits);
  sweep_last (tile, vectors + done, count - done, false, bits);
}

/* Finds the fullest bin and its votes for each pixel of the row. */
LS_INLINE void
elect_as (const Tile *tile, int bits)
{
  int bins_per_vector = LS_VECTOR_SIZE * 8 / bits;
  int vectors[256 * 8 / LS_VECTOR_SIZE + 1];
  int count = 0;
  uint32_t present = 0;

  for (int i = 0; i <= tile->side; i++)
    present |= tile->present[i];
  for (int bin = 0; bin < tile->levels; bin += bins_per_vector)
    {
      vectors[count] = bin / bins_per_vector;
      count += (present >> bin / 8 & ((1 << (bins_per_vector + 7) / 8) - 1)) != 0;
    }

  sweep_all (tile, vectors, count, bits);

  uint32_t *restrict winners = tile->winners;
  uint32_t *restrict votes = tile->votes;
  int tag_bits = tile->widths.tag_bits;
  int width = tile->width;

  for (int x = 0; x < width; x++)
    {
      uint32_t key = winners[x];
      uint32_t tag = key & ((1u << tag_bits) - 1);

      winners[x] = bits == 16 ? tag * 8 + (key >> 16) : tag;
      if (bits < 64)
        votes[x] = (bits == 16 ? ~key & 0xffff : ~key) >> tag_bits;
    }
}

LS_NOINLINE void
elect (const Tile *tile)
{
  WITH_KEY_BITS (elect_as, tile);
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

/* Fills tile->totals with the colour sums of each pixel's winner: the window's whole sum where the
 * winner changes, and from there each window's step from the one before. */
static void
sum_colors (const Tile *tile)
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

      for (size_t i = 0; i < n_changes; i++)
        totals[changes[i]] = sum_words (sums + windows[changes[i]], side / LONG_LANES, last_lanes);
#pragma GCC unroll 4
      for (size_t x = 0; x < width; x++)
        {
          uint64_t step = entering[windows[x]] - leaving[windows[x]];
          uint64_t stay = (int64_t) stays[x];

          totals[x] = carried = (carried & stay) + ((step & stay) | (totals[x] & ~stay));
        }
    }
}

static void
paint (const Tile *tile, const LsWork *work, LsRect rect)
{
  int radius = tile->side / 2;

  memset (tile->counts, 0, tile->state_size);
  memset (tile->present, 0, (tile->side + 1) * sizeof *tile->present);
  for (int index = 0; index < rect.height + 2 * radius; index++)
    {
      read_row (tile, &work->in[0], rect.x - radius, rect.y - radius + index, index);
      add_row (tile, index);
      if (index >= tile->side)
        remove_row (tile, index - tile->side);
      if (index >= 2 * radius)
        {
          elect (tile);
          sum_colors (tile);
          write_row (tile, work, (LsSpan){ rect.x, rect.y + index - 2 * radius, rect.width });
        }
    }
}

/* Whether the tile's floats, in units of 2^-38, add up to less than 2^63 in any window. */
static bool
is_modest (const LsWork *work, LsRect rect, bool weighted)
{
  const LsOilPaint *settings = work->settings;
  const LsPlane *in = &work->in[0];
  int radius = settings->radius;
  int first = ls_max (rect.x - radius, 0);
  int count = (ls_min (rect.x + rect.width + radius, in->layout.width) - first)
              * in->layout.format.channels;
  float limit = 0x1.fp24f / (float) count_most_votes (settings, in->layout.format, weighted);

  if (in->layout.format.sample != LS_FLOAT)
    return false;
  for (int y = rect.y - radius; y < rect.y + rect.height + radius; y++)
    {
      const float *samples = (const float *) ls_pixel_at (in, first, y);
      int beyond = 0;

      for (int i = 0; i < count; i += LS_LINE / 4)
        ls_prefetch (samples + i, ls_prefetch_distance (in), LS_LINE);
      for (int i = 0; i < count; i++)
        beyond |= fabsf (samples[i]) > limit;
      if (beyond)
        return false;
    }
  return true;
}

static void
run (const LsWork *work, LsRect rect, void *memory)
{
  if (find_narrower (work) != NULL)
    {
      find_narrower (work)->run (work, rect, memory);
      return;
    }

  const LsOilPaint *settings = work->settings;
  bool weighted = !ls_is_opaque (&work->in[0], rect, settings->radius);
  Tile tile = lay_out (work, rect.width, weighted, is_modest (work, rect, weighted),
                       &(LsScratch){ memory });

  paint (&tile, work, rect);
}

const LsRoutine LS_CPU (ls_oil_paint) = { tiling, run };
