/* The columns' histograms: reading a row of pixels as votes, and adding or removing it. */
#pragma once

#include "oil-paint/cpu-tile.h"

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

/* Adds a row to the columns (sign 1), or removes it (sign -1). Four columns' places are read before
 * any is written to: a processor that does not guess past stores would otherwise wait for each
 * address in turn. The columns past the last have places of their own, which nothing reads. */
LS_INLINE void
count_row (const Tile *tile, int index, int sign, int bits)
{
  Row row = ring_row (tile, index);
  uint8_t *counts = tile->counts;
  uint64_t *sums = tile->sums;
  uint64_t one_vote = (uint64_t) sign << tile->widths.tag_bits;
  bool weighted = tile->widths.weighted;
  ptrdiff_t columns = tile->columns;

  for (int word = 0; word < tile->widths.words; word++)
    {
      for (ptrdiff_t x = 0; x < columns; x += 4)
        {
          uint32_t count_at[4], sum_at[4];

          LS_UNROLLED (i, 4)
            {
              count_at[i] = row.count_at[x + i];
              sum_at[i] = row.sum_at[x + i];
            }
          LS_UNROLLED (i, 4)
            sums[sum_at[i]] += sign * row.colours[x + i];
          LS_UNROLLED (i, 4)
            if (word == 0)
              add_to_count (counts + count_at[i],
                            weighted ? one_vote * row.weights[x + i] : one_vote, bits);
        }
      sums += tile->levels * tile->pitch;
      row.colours += tile->pitch;
    }
}
