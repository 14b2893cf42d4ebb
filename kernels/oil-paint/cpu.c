/* Sliding histograms, at a cost that hardly grows with the radius.
 *
 * Each column of a tile keeps the votes and colour sums of its 2 radius + 1 rows, by bin; a new
 * row adds one pixel to each column and removes one. Along the row the window's votes stay in
 * registers as keys (keys.h), adding one column and dropping one, for the bins that are present.
 * Colour is summed for the winning bin alone: it slides while the winner stays, and is summed
 * afresh where it changes. No branch depends on the picture. */
#include "cpu/rows.h"
#include "oil-paint/formulas.h"
#include "oil-paint/keys.h"

/* How many vectors of keys one sweep along the row holds. */
#define SWEEP_VECTORS 4
#define LONG_LANES (LS_LANES / 2)

/* The widths of a tile's numbers. */
typedef struct
{
  bool weighted;  /* else every vote counts 1, which gives the same means where alpha is full */
  int key_bits;   /* 16, 32 or 64 */
  int tag_bits;   /* the low bits of a key */
  int field_bits; /* colour sums are packed into 64-bit words as fields of 21, 32 or 64 bits */
  int fields;
  int words;
} Widths;

/* The pixels of one row, as they are added to the columns and later removed. */
typedef struct
{
  uint32_t *count_at; /* offsets into Tile.counts and Tile.sums */
  uint32_t *sum_at;
  uint32_t *weights;
  uint64_t *colours; /* [word][column] */
} Row;

typedef struct
{
  LsFormat format;
  Widths widths;
  int levels, side;
  int width, columns; /* of the tile, and with its margins */
  int pitch;

  uint8_t *counts; /* [vector of bins][column]: votes, shifted above the tag */
  uint64_t *sums;  /* [word][bin][column] */
  size_t state_size;
  uint8_t *ring; /* the window's rows and one more */
  size_t row_size;
  uint32_t *present; /* for each row of the ring, a bit for each eight bins that it has */

  int32_t *samples; /* [channel][column] */
  int32_t *fields;  /* [field][column] */
  LsInts *least;    /* for each pixel, the least keys so far, lane by lane */
  uint32_t *winners, *votes, *changes;
  uint64_t *totals; /* [word][pixel]: the winner's colour sums */
  uint64_t *restarts;
} Tile;

static Widths
choose_widths (const LsOilPaint *settings, LsFormat format, bool weighted)
{
  Widths widths = { .weighted = weighted, .key_bits = 16, .fields = ls_colours (format) };
  uint64_t full = format.sample == LS_U8 ? 255 : 65535;
  uint64_t side = 2 * settings->radius + 1;
  uint64_t votes = side * side * (weighted ? full : 1);

  while (8 << widths.tag_bits < ls_round_up (settings->levels, LS_SHORT_LANES))
    widths.tag_bits++;
  if (votes << widths.tag_bits >> 16 != 0)
    {
      widths.key_bits = votes >> 24 == 0 ? 32 : 64;
      widths.tag_bits = 8;
    }

  if (format.sample == LS_FLOAT)
    widths.fields *= 2;
  widths.field_bits = format.sample == LS_FLOAT || votes * full >> 32 != 0 ? 64
                      : votes * full >> 21 != 0                            ? 32
                                                                           : 21;
  widths.words = (widths.fields - 1) / (64 / widths.field_bits) + 1;
  return widths;
}

static Tile
lay_out (const LsWork *work, int width, bool weighted, LsScratch *scratch)
{
  const LsOilPaint *settings = work->settings;
  Tile tile = {
    .format = work->out.layout.format,
    .widths = choose_widths (settings, work->out.layout.format, weighted),
    .levels = settings->levels,
    .side = 2 * settings->radius + 1,
    .width = width,
    .columns = width + 2 * settings->radius,
  };
  size_t pitch = tile.pitch = ls_pitch (tile.columns, 4);
  size_t words = tile.widths.words;
  size_t key_bytes = ls_round_up (tile.levels * tile.widths.key_bits / 8, LS_VECTOR_SIZE);

  tile.counts = ls_scratch_take (scratch, pitch, key_bytes);
  tile.sums = ls_scratch_take (scratch, words * tile.levels * pitch, 8);
  tile.state_size = scratch->used;
  tile.row_size = pitch * (3 * 4 + words * 8);
  tile.ring = ls_scratch_take (scratch, tile.side + 1, tile.row_size);
  tile.present = ls_scratch_take (scratch, tile.side + 1, 4);
  tile.samples = ls_scratch_take (scratch, 4 * pitch, 4);
  tile.fields = ls_scratch_take (scratch, 6 * pitch, 4);
  tile.least = ls_scratch_take (scratch, pitch, LS_VECTOR_SIZE);
  tile.winners = ls_scratch_take (scratch, pitch, 4);
  tile.votes = ls_scratch_take (scratch, pitch, 4);
  tile.changes = ls_scratch_take (scratch, pitch, 4);
  tile.totals = ls_scratch_take (scratch, words * pitch, 8);
  tile.restarts = ls_scratch_take (scratch, pitch, 8);
  return tile;
}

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

static Row
ring_row (const Tile *tile, int index)
{
  uint32_t *start = (uint32_t *) (tile->ring + index % (tile->side + 1) * tile->row_size);

  return (Row){ start, start + tile->pitch, start + 2 * tile->pitch,
                (uint64_t *) (start + 3 * tile->pitch) };
}

/* Gives each pixel its places in the columns, and returns which bins are present. */
LS_INLINE uint32_t
place_votes (const Tile *tile, LsFormat format, Row row)
{
  const int32_t *samples = tile->samples;
  int pitch = tile->pitch;
  int key_size = tile->widths.key_bits / 8;
  int key_shift = __builtin_ctz (key_size);
  int levels = tile->levels;
  int columns = tile->columns;
  bool weighted = tile->widths.weighted;
  LsWords present = { 0 };

  for (int x = 0; x < columns; x += LS_LANES)
    {
      LsInts column = LS_LANE_NUMBERS + x;
      LsPixel pixel = { 0 };

      LS_EACH_CHANNEL (c, format.channels)
        pixel.c[c] = ls_load (samples + c * pitch + x) & (column < columns);

      LsInts bin = ls_oil_bin (pixel, format, levels);
      LsInts byte = bin << key_shift;

      ls_store (row.count_at + x, (byte & -LS_VECTOR_SIZE) * pitch + column * LS_VECTOR_SIZE
                                      + (byte & (LS_VECTOR_SIZE - 1)));
      ls_store (row.sum_at + x, bin * pitch + column);
      if (weighted)
        ls_store (row.weights + x, ls_oil_weight (pixel, format));
      present |= (LsWords) ((column < columns) & 1) << (LsWords) (bin >> 3);
    }

  for (int i = 1; i < LS_LANES; i++)
    present[0] |= present[i];
  return present[0];
}

static void
pack_colours (const Tile *tile, Row row)
{
  const Widths *widths = &tile->widths;
  const int32_t *fields = tile->samples;
  int per_word = 64 / widths->field_bits;
  int pitch = tile->pitch;
  int columns = ls_round_up (tile->columns, LS_LANES);

  if (tile->format.sample == LS_FLOAT)
    {
      for (int c = 0; c < ls_colours (tile->format); c++)
        for (int x = 0; x < columns; x += LS_LANES)
          {
            LsInts high, low;

            ls_oil_split (ls_load (tile->samples + c * pitch + x), &high, &low);
            ls_store (tile->fields + 2 * c * pitch + x, high);
            ls_store (tile->fields + (2 * c + 1) * pitch + x, low);
          }
      fields = tile->fields;
    }

  for (int word = 0; word < widths->words; word++)
    {
      const int32_t *from = fields + word * per_word * pitch;
      uint64_t *restrict to = row.colours + word * pitch;
      int count = ls_min (per_word, widths->fields - word * per_word);

      if (count == 3)
        for (int x = 0; x < columns; x++)
          to[x] = (uint32_t) from[x] | (uint64_t) (uint32_t) from[pitch + x] << 21
                  | (uint64_t) (uint32_t) from[2 * pitch + x] << 42;
      else if (count == 2)
        for (int x = 0; x < columns; x++)
          to[x] = (uint32_t) from[x] | (uint64_t) (uint32_t) from[pitch + x] << 32;
      else
        for (int x = 0; x < columns; x++)
          to[x] = (int64_t) from[x];

      for (int x = 0; x < columns && widths->weighted; x++)
        to[x] *= row.weights[x];
    }
}

static void
read_row (const Tile *tile, const LsPlane *plane, int x, int y, int index)
{
  const LsFormat rgb = { LS_U8, 3, 0 };
  LsFormat format = tile->format;
  Row row = ring_row (tile, index);
  bool plain =
      format.sample == LS_U8 && format.channels >= 3 && !format.linear && !tile->widths.weighted;

  ls_read_samples (plane, (LsSpan){ x, y, tile->columns }, tile->samples, tile->pitch);
  tile->present[index % (tile->side + 1)] =
      plain ? place_votes (tile, rgb, row) : place_votes (tile, format, row);
  pack_colours (tile, row);
}

LS_INLINE void
add_to_count (uint8_t *count, uint64_t votes, int bits)
{
  if (bits == 16)
    *(uint16_t *) count += votes;
  else if (bits == 32)
    *(uint32_t *) count += votes;
  else
    *(uint64_t *) count += votes;
}

/* Adds a row to the columns (sign 1), or removes it (sign -1). */
LS_INLINE void
count_row (const Tile *tile, int index, int sign, int bits)
{
  Row row = ring_row (tile, index);
  uint8_t *counts = tile->counts;
  uint64_t *sums = tile->sums;
  uint64_t one_vote = (uint64_t) sign << tile->widths.tag_bits;
  int columns = tile->columns;

  if (tile->widths.weighted)
    for (int x = 0; x < columns; x++)
      {
        add_to_count (counts + row.count_at[x], one_vote * row.weights[x], bits);
        sums[row.sum_at[x]] += sign * row.colours[x];
      }
  else
#pragma GCC unroll 4
    for (int x = 0; x < columns; x++)
      {
        add_to_count (counts + row.count_at[x], one_vote, bits);
        sums[row.sum_at[x]] += sign * row.colours[x];
      }

  for (int word = 1; word < tile->widths.words; word++)
    {
      sums += tile->levels * tile->pitch;
      row.colours += tile->pitch;
#pragma GCC unroll 4
      for (int x = 0; x < columns; x++)
        sums[row.sum_at[x]] += sign * row.colours[x];
    }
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

/* Fills tile->totals with the colour sums of each pixel's winner. */
static void
sum_colours (const Tile *tile)
{
  const uint32_t *winners = tile->winners;
  uint32_t *changes = tile->changes;
  uint64_t *restarts = tile->restarts;
  size_t pitch = tile->pitch;
  size_t side = tile->side;
  size_t width = tile->width;
  size_t n_changes = 1;
  LsLongs last_lanes = (LsLongs) (LS_LANE_NUMBERS / 2 < (int) (side % LONG_LANES));

  changes[0] = 0;
#pragma GCC unroll 4
  for (size_t x = 1; x < width; x++)
    {
      changes[n_changes] = x;
      n_changes += winners[x] != winners[x - 1];
    }

  for (int word = 0; word < tile->widths.words; word++)
    {
      const uint64_t *sums = tile->sums + word * tile->levels * pitch;
      uint64_t *totals = tile->totals + word * pitch;
      uint64_t carried = 0;

      memset (restarts, 0, width * sizeof *restarts);
      for (size_t i = 0; i < n_changes; i++)
        {
          size_t x = changes[i];

          restarts[x] = sum_words (sums + winners[x] * pitch + x, side / LONG_LANES, last_lanes);
        }

      uint32_t previous = ~0u;

#pragma GCC unroll 4
      for (size_t x = 0; x < width; x++)
        {
          const uint64_t *window = sums + winners[x] * pitch + x;
          uint64_t stays = -(uint64_t) (winners[x] == previous);

          previous = winners[x];
          carried = ((carried + (window[side - 1] - window[-1])) & stays) | restarts[x];
          totals[x] = carried;
        }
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
