/* 8-bit samples stay interleaved, and are summed as they are. Small windows are added up in 16-bit
 * lanes; larger ones are differences of running totals. */
#include "box-blur/cpu.h"
#include "cpu/shuffles.h"

/* Its sums are under 2^15, where a 16-bit reciprocal divides exactly. Beyond it, running totals are
 * faster. */
#define MOST_SHORT_RADIUS 3
/* The general routine rounds a dozen times on the way with alpha. Up to here that is less than the
 * distance from any mean to a tie, so opaque tiles get the same bytes from either. */
#define MOST_OPAQUE_RADIUS 20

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
add_to (void *sums, int size, int index, uint32_t amount)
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
  int count = columns.count * in->layout.format.channels, lanes = LS_VECTOR_SIZE / size, i = 0;
  ptrdiff_t ahead = ls_ahead (in);

  for (; i + lanes <= count; i += lanes)
    {
      LsInts sum = ls_load (sums + i * size);

      ls_fetch (entering + i, ahead, 1);
      if (size == 2)
        sum = (LsInts) ((LsShorts) sum + ls_widen_bytes (entering + i)
                        - ls_widen_bytes (leaving + i));
      else
        {
          ls_fetch (leaving + i, ahead, 1);
          sum += ls_widen (entering + i, 1) - ls_widen (leaving + i, 1);
        }
      ls_store (sums + i * size, sum);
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

LS_INLINE void
average_shorts (uint8_t *out, ptrdiff_t ahead, const uint16_t *sums, int count, ptrdiff_t channels,
                int side)
{
  int area = side * side, shift = 31 - __builtin_clz (area);
  LsShorts reciprocal = ls_shorts ((1 << (16 + shift)) / area + 1);

  for (int i = 0; i < count; i += LS_SHORT_LANES)
    {
      LsShorts sum = ls_shorts (area / 2);

      ls_fetch (out + i, ahead, 1);
      LS_UNROLLED (k, side)
        sum += ls_load_shorts (sums + i + k * channels);
      ls_narrow_some_bytes (out + i, count - i, ls_multiply_high (sum, reciprocal) >> shift);
    }
}

/* totals has zeros for the pixel before its first. */
LS_INLINE void
average_words (uint8_t *out, ptrdiff_t ahead, const uint32_t *sums, uint32_t *totals, int count,
               int channels, const LsBox *box)
{
  int reach = 2 * box->radius * channels;
  float share = box->units.share;
  LsWords carry = { 0 };

  for (int i = 0; i < count + reach; i += LS_LANES)
    ls_store (totals + i,
              (LsInts) ls_running_total ((LsWords) ls_load (sums + i), &carry, channels));
  for (int i = 0; i < count; i += LS_LANES)
    {
      LsWords sum =
          (LsWords) ls_load (totals + i + reach) - (LsWords) ls_load (totals + i - channels);
      LsInts mean = ls_round (ls_to_floats ((LsInts) sum) * share);
      uint8_t rest[LS_LANES];

      ls_fetch (out + i, ahead, 1);
      if (i + LS_LANES <= count)
        ls_narrow (out + i, 1, mean);
      else
        {
          ls_narrow (rest, 1, mean & 255);
          memcpy (out + i, rest, count - i);
        }
    }
}

LS_INLINE void
blur (const LsWork *work, LsRect tile, uint8_t *scratch, int size, int channels)
{
  LsBox box = ((const LsBoxBlur *) work->settings)->across;
  LsSpan columns = ls_box_columns (&work->in[0], tile, box.radius);
  int pixel = size * channels, width = tile.width + 2 * box.radius;
  int before = columns.x - (tile.x - box.radius), count = tile.width * channels;
  size_t row_size = ls_pitch (width * channels, 4) * sizeof (uint32_t);
  uint8_t *sums = scratch + before * pixel;
  ptrdiff_t ahead = ls_ahead (&work->out);

  /* The general routine's share is for other units where there is alpha. */
  box.units.share = ls_box_whole_share (box.radius);
  memset (scratch, 0, 2 * row_size + 64);
  columns.y = tile.y;
  gather (work, columns, sums, size, channels);
  for (; columns.y < tile.y + tile.height; columns.y++)
    {
      uint8_t *out = ls_pixel_at (&work->out, tile.x, columns.y);

      if (columns.y > tile.y)
        slide (&work->in[0], columns, box.radius, sums, size);
      repeat (sums, pixel, -before);
      repeat (sums + (columns.count - 1) * pixel, pixel, width - before - columns.count);
      if (size == 4)
        average_words (out, ahead, (uint32_t *) scratch, (uint32_t *) (scratch + row_size + 64),
                       count, channels, &box);
      else
        LS_UNROLLED (i, MOST_SHORT_RADIUS)
          if (box.radius == i + 1)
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
