/* 8-bit samples stay interleaved, and are summed as they are. Small windows are added up in 16-bit
 * lanes; larger ones are differences of running totals. */
#include "box-blur/cpu.h"
#include "cpu/shuffles.h"

/* Its sums are under 2^15, where a 16-bit reciprocal divides exactly. Beyond it, running totals are
 * faster. */
#define MOST_SHORT_RADIUS 5
/* The general routine rounds a dozen times on the way with alpha. Up to here that is less than the
 * distance from any mean to a tie, so opaque tiles get the same bytes from either. */
#define MOST_OPAQUE_RADIUS 20
/* The samples in a cache line. */
#define LINE 64

bool
ls_box_takes_bytes (const LsWork *work, LsRect tile)
{
  const LsBox *box = work->settings;
  LsFormat format = work->in[0].layout.format;

  return format.sample == LS_U8 && format.linear == box->working.linear
         && (!ls_has_alpha (format)
             || (format.channels == 4 && box->radius <= MOST_OPAQUE_RADIUS
                 && ls_is_opaque (&work->in[0], tile, box->radius)));
}

/* The columns' sums are 16 or 32 bits in size. */
LS_INLINE void
add_to (void *sums, int size, ptrdiff_t index, uint32_t amount)
{
  if (size == 2)
    ((uint16_t *) sums)[index] += amount;
  else
    ((uint32_t *) sums)[index] += amount;
}

LS_INLINE void
gather (const LsWork *work, LsSpan columns, void *restrict sums, int size, int channels)
{
  const LsBox *box = work->settings;
  int end = columns.y + box->radius + 1;

  for (int y = columns.y - box->radius; y < end;)
    {
      LsPiece piece = ls_box_piece (y, end, work->in[0].layout.height, box->strips);
      const uint8_t *row = piece.is_strip ? NULL : ls_pixel_at (&work->in[0], columns.x, y);
      const uint32_t *words[4] = { 0 };

      for (int i = 0; !piece.is_strip && i < columns.count * channels; i++)
        add_to (sums, size, i, row[i] * (uint32_t) piece.rows);
      if (piece.is_strip)
        {
          LS_UNROLLED (c, channels)
            words[c] = ls_strip_word (&work->in[1], columns.x, y >> LS_STRIP_SHIFT, c, 0);
          for (int x = 0; x < columns.count; x++)
            LS_UNROLLED (c, channels)
              add_to (sums, size, x * channels + c, words[c][x]);
        }
      y += piece.rows;
    }
}

LS_INLINE void
slide (const LsPlane *in, LsSpan columns, int radius, uint8_t *sums, int size)
{
  const uint8_t *leaving = ls_pixel_at (in, columns.x, columns.y - radius - 1);
  const uint8_t *entering = ls_pixel_at (in, columns.x, columns.y + radius);
  ptrdiff_t count = columns.count * in->layout.format.channels, ahead = ls_ahead (in), i = 0;

  for (; i + LINE <= count; i += LINE)
    {
      ls_fetch (entering + i, ahead, LINE);
      if (size == 4)
        ls_fetch (leaving + i, ahead, LINE);
      LS_UNROLLED (k, LINE * size / LS_VECTOR_SIZE)
        {
          ptrdiff_t at = i + k * LS_VECTOR_SIZE / size;
          LsInts sum = ls_load (sums + at * size);

          ls_store (sums + at * size,
                    size == 4 ? sum + ls_widen (entering + at, 1) - ls_widen (leaving + at, 1)
                              : (LsInts) ((LsShorts) sum + ls_widen_bytes (entering + at)
                                          - ls_widen_bytes (leaving + at)));
        }
    }
  for (; i < count; i++)
    add_to (sums, size, i, entering[i] - leaving[i]);
}

/* Copies the element at the start over those after it, or before it for a negative count. */
LS_INLINE void
repeat (uint8_t *start, int size, int count)
{
  for (int done = 1, all = 1 + (count < 0 ? -count : count); done < all; done *= 2)
    {
      int more = ls_min (done, all - done);

      memcpy (start + (count < 0 ? 1 - done - more : done) * size,
              start + (count < 0 ? 1 - more : 0) * size, (size_t) more * size);
    }
}

LS_INLINE LsShorts
mean_of_shorts (const uint16_t *sums, ptrdiff_t channels, int side)
{
  int area = side * side, shift = 31 - __builtin_clz (area);
  LsShorts sum = ls_shorts (area / 2);

  LS_UNROLLED (k, side)
    sum += ls_load_shorts (sums + k * channels);
  return ls_multiply_high (sum, ls_shorts ((1 << (16 + shift)) / area + 1)) >> shift;
}

LS_INLINE void
average_shorts (uint8_t *out, ptrdiff_t ahead, const uint16_t *sums, int count, int channels,
                int side)
{
  ptrdiff_t i = 0;

  for (; i + LINE <= count; i += LINE)
    {
      ls_fetch (out + i, ahead, LINE);
      for (ptrdiff_t at = i; at < i + LINE; at += LS_VECTOR_SIZE)
        ls_narrow_byte_pair (out + at, mean_of_shorts (sums + at, channels, side),
                             mean_of_shorts (sums + at + LS_SHORT_LANES, channels, side));
    }
  for (; i < count; i += LS_SHORT_LANES)
    ls_narrow_some_bytes (out + i, (int) (count - i), mean_of_shorts (sums + i, channels, side));
}

LS_INLINE LsInts
mean_of_words (const uint32_t *totals, int channels, int reach, float share)
{
  LsWords sum = (LsWords) ls_load (totals + reach) - (LsWords) ls_load (totals - channels);

  return ls_round (ls_to_floats ((LsInts) sum) * share);
}

/* totals has zeros for the pixel before its first. */
LS_INLINE void
average_words (uint8_t *out, ptrdiff_t ahead, const uint32_t *sums, uint32_t *totals, int count,
               int channels, int radius)
{
  int reach = 2 * radius * channels;
  float share = ls_box_whole_share (radius);
  LsWords carry = { 0 };
  ptrdiff_t i = 0;

  for (ptrdiff_t at = 0; at < count + reach; at += LS_LANES)
    ls_store (totals + at,
              (LsInts) ls_running_total ((LsWords) ls_load (sums + at), &carry, channels));
  for (; i + LINE <= count; i += LINE)
    {
      ls_fetch (out + i, ahead, LINE);
      LS_UNROLLED (k, LINE / LS_LANES)
        ls_narrow (out + i + k * LS_LANES, 1,
                   mean_of_words (totals + i + k * LS_LANES, channels, reach, share));
    }

  uint8_t rest[LINE];

  for (ptrdiff_t at = i; at < count; at += LS_LANES)
    ls_narrow (rest + at - i, 1, mean_of_words (totals + at, channels, reach, share) & 255);
  memcpy (out + i, rest, count - i);
}

LS_INLINE void
blur (const LsWork *work, LsRect tile, uint8_t *scratch, int size, int channels)
{
  int radius = ((const LsBox *) work->settings)->radius;
  LsSpan columns = ls_box_columns (&work->in[0], tile, radius);
  int pixel = size * channels, width = tile.width + 2 * radius;
  int before = columns.x - (tile.x - radius), count = tile.width * channels;
  size_t row_size = ls_pitch (width * channels, 4) * sizeof (uint32_t);
  uint8_t *sums = scratch + before * pixel;
  ptrdiff_t ahead = ls_ahead (&work->out);

  memset (scratch, 0, 2 * row_size + 64);
  columns.y = tile.y;
  gather (work, columns, sums, size, channels);
  for (; columns.y < tile.y + tile.height; columns.y++)
    {
      uint8_t *out = ls_pixel_at (&work->out, tile.x, columns.y);

      if (columns.y > tile.y)
        slide (&work->in[0], columns, radius, sums, size);
      repeat (sums, pixel, -before);
      repeat (sums + (columns.count - 1) * pixel, pixel, width - before - columns.count);
      if (size == 4)
        average_words (out, ahead, (uint32_t *) scratch, (uint32_t *) (scratch + row_size + 64),
                       count, channels, radius);
      else
        LS_UNROLLED (i, MOST_SHORT_RADIUS)
          if (radius == i + 1)
            average_shorts (out, ahead, (uint16_t *) scratch, count, channels, 2 * i + 3);
    }
}

void
ls_box_blur_bytes (const LsWork *work, LsRect tile, void *scratch)
{
  int channels = work->in[0].layout.format.channels;

  if (((const LsBox *) work->settings)->radius <= MOST_SHORT_RADIUS)
    blur (work, tile, scratch, 2, channels);
  else if (channels == 1)
    blur (work, tile, scratch, 4, 1);
  else if (channels == 3)
    blur (work, tile, scratch, 4, 3);
  else
    blur (work, tile, scratch, 4, 4);
}
