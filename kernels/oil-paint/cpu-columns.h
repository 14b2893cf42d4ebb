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

/* Integer samples times their weights, in fields of this many bits. */
LS_INLINE void
pack_integers (uint64_t *to, ptrdiff_t pitch, const LsWords fields[3], int colors, int bits)
{
  const LsWords none = { 0 };

  if (colors == 3 && bits == 21)
    store_halves (to, (Halves){ fields[0] | fields[1] << 21, fields[1] >> 11 | fields[2] << 10 });
  else if (colors == 3 && bits == 32)
    {
      store_halves (to, (Halves){ fields[0], fields[1] });
      store_halves (to + pitch, (Halves){ fields[2], none });
    }
  else
    LS_EACH_CHANNEL (c, colors)
      store_halves (to + c * pitch, (Halves){ fields[c], none });
}

LS_INLINE void
pack_floats (uint64_t *to, ptrdiff_t pitch, LsPixel pixel, int colors, bool modest)
{
  LS_EACH_CHANNEL (c, colors)
    {
      LsInts high, low;

      ls_oil_split (pixel.c[c], &high, &low);
      if (modest) /* high * 2^31 + low */
        {
          LsWords odd = (LsWords) high << 31;
          LsWords sum = odd + (LsWords) low;
          LsInts borrow = (low & ~(LsInts) odd) >> 31;

          store_halves (to + c * pitch, (Halves){ sum, (LsWords) ((high >> 1) + borrow) });
        }
      else
        {
          store_halves (to + 2 * c * pitch, (Halves){ (LsWords) high, (LsWords) (high >> 31) });
          store_halves (to + (2 * c + 1) * pitch, (Halves){ (LsWords) low, (LsWords) (low >> 31) });
        }
    }
}

/* Gives each pixel its places in the columns and its packed colour, and returns which bins are
 * present. An unweighted tile's format is given without its alpha. */
LS_INLINE uint32_t
place_votes (const Tile *tile, LsFormat format, Row row, int field_bits)
{
  const int32_t *samples = tile->samples;
  Widths widths = tile->widths;
  ptrdiff_t pitch = tile->pitch;
  int key_size = widths.key_bits / 8;
  int levels = tile->levels;
  int columns = tile->columns;
  LsInts column = LS_LANE_NUMBERS;
  LsWords present = { 0 };

  for (ptrdiff_t x = 0; x < columns; x += LS_LANES, column += LS_LANES)
    {
      LsPixel pixel = ls_load_samples (samples + x, (int) pitch, format);
      LsWords fields[3] = { 0 };
      LsInts bin = ls_oil_bin (pixel, format, levels);
      LsInts weight = ls_votes (pixel, format);
      LsInts byte = ls_multiply_small (bin, key_size);

      ls_store (row.count_at + x, ls_multiply_small (byte & -LS_VECTOR_SIZE, (int) pitch)
                                      + column * LS_VECTOR_SIZE + (byte & (LS_VECTOR_SIZE - 1)));
      ls_store (row.sum_at + x, ls_multiply_small (bin, (int) pitch) + column);
      if (ls_has_alpha (format))
        ls_store (row.weights + x, weight);
      present |= (LsWords) ls_ints (1) << (LsWords) (bin >> 3);

      LS_EACH_CHANNEL (c, ls_colors (format))
        fields[c] = (LsWords) pixel.c[c] * (LsWords) weight;
      if (format.sample == LS_FLOAT)
        pack_floats (row.colors + x, pitch, pixel, ls_colors (format), widths.modest);
      else
        pack_integers (row.colors + x, pitch, fields, ls_colors (format), field_bits);
    }

  for (int word = 0; word < widths.words && format.sample == LS_FLOAT && ls_has_alpha (format);
       word++)
    for (int x = 0; x < columns; x++)
      row.colors[word * pitch + x] *= row.weights[x];

  for (int i = 1; i < LS_LANES; i++)
    present[0] |= present[i];
  return present[0];
}

LS_INLINE void
place_row (LsFormat format, const Tile *tile, int index)
{
  Row row = ring_row (tile, index);
  int bits = tile->widths.field_bits;

  /* The commonest case gets a loop with no branch in it. */
  tile->present[index % (tile->side + 1)] =
      format.sample == LS_U8 && !format.linear && bits == 21
          ? place_votes (tile, (LsFormat){ LS_U8, format.channels, 0 }, row, 21)
          : place_votes (tile, format, row, bits);
}

static void
read_row (const Tile *tile, const LsPlane *plane, int x, int y, int index)
{
  ls_read_samples (plane, (LsSpan){ x, y, tile->columns }, tile->samples, tile->pitch);
  LS_WITH_FORMAT (place_row, voting_format (tile), tile, index);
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
count_words (const Tile *tile, Row row, int sign, int bits, int words, bool weighted)
{
  uint8_t *counts = tile->counts;
  uint64_t *sums = tile->sums;
  uint64_t one_vote = (uint64_t) sign << tile->widths.tag_bits;
  ptrdiff_t columns = tile->columns;
  ptrdiff_t pitch = tile->pitch;
  ptrdiff_t word_size = tile->levels * pitch;

  for (ptrdiff_t x = 0; x < columns; x += 4)
    {
      size_t count_at[4], sum_at[4];

      LS_UNROLLED (i, 4)
        {
          count_at[i] = row.count_at[x + i];
          sum_at[i] = row.sum_at[x + i];
        }
      LS_UNROLLED (i, 4)
        add_to_count (counts + count_at[i], weighted ? one_vote * row.weights[x + i] : one_vote,
                      bits);
      for (int word = 0; word < words; word++)
        LS_UNROLLED (i, 4)
          (sums + word * word_size)[sum_at[i]] += sign * (row.colors + word * pitch)[x + i];
    }
}

LS_INLINE void
count_row (const Tile *tile, int index, int sign, int bits)
{
  Row row = ring_row (tile, index);

  if (tile->widths.weighted)
    count_words (tile, row, sign, bits, tile->widths.words, true);
  else if (tile->widths.words == 1)
    count_words (tile, row, sign, bits, 1, false);
  else
    count_words (tile, row, sign, bits, tile->widths.words, false);
}

LS_NOINLINE void
add_row (const Tile *tile, int index)
{
  WITH_KEY_BITS (count_row, tile, index, 1);
}

LS_NOINLINE void
remove_row (const Tile *tile, int index)
{
  WITH_KEY_BITS (count_row, tile, index, -1);
}
