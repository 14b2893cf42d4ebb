/* Opaque whole samples in their own light stay interleaved, and are summed as they are. Small
 * windows of bytes are added up in 16-bit lanes; others are differences of running totals. */
#include "box-blur/cpu.h"
#include "common/cpu/shuffles.h"

/* Its sums are under 2^15, where a 16-bit reciprocal divides exactly. Beyond it, running totals are
 * faster. */
#define MAX_SHORT_RADIUS 5
/* The general routine rounds a dozen times on the way with alpha. Up to here that is less than the
 * distance from any mean to a tie, so opaque tiles get the same bytes from either. */
#define MAX_OPAQUE_RADIUS 20
/* Up to here the general routine drops only zeros from a column's sum of 16-bit samples. */
#define MAX_DEEP_RADIUS 63

/* In bytes, but for the channels. All are known at compile time where that matters. */
typedef struct
{
  int sample, sum, channels;
} Sizes;

LS_INLINE uint32_t
sample_at (const uint8_t *row, ptrdiff_t index, Sizes sizes)
{
  return sizes.sample == 1 ? row[index] : ((const uint16_t *) row)[index];
}

LS_INLINE void
add_to (void *sums, Sizes sizes, ptrdiff_t index, uint32_t amount)
{
  if (sizes.sum == 2)
    ((uint16_t *) sums)[index] += amount;
  else
    ((uint32_t *) sums)[index] += amount;
}

LS_INLINE void
gather (const LsWork *work, LsSpan columns, void *restrict sums, Sizes sizes)
{
  const int channels = sizes.channels;
  const LsBox *box = work->settings;
  int end = columns.y + box->radius + 1;

  for (int y = columns.y - box->radius; y < end;)
    {
      LsPiece piece = ls_box_piece (y, end, work->in[0].layout.height, box->strips);
      const uint8_t *row = piece.is_strip ? NULL : ls_pixel_at (&work->in[0], columns.x, y);
      const uint32_t *words[4] = { 0 };

      for (int i = 0; !piece.is_strip && i < columns.count * channels; i++)
        add_to (sums, sizes, i, sample_at (row, i, sizes) * piece.rows);
      if (piece.is_strip)
        {
          LS_UNROLLED (c, channels)
            words[c] = ls_strip_word (&work->in[1], columns.x, y >> LS_STRIP_SHIFT, c, 0);
          for (int x = 0; x < columns.count; x++)
            LS_UNROLLED (c, channels)
              add_to (sums, sizes, x * channels + c, words[c][x]);
        }
      y += piece.rows;
    }
}

LS_INLINE void
slide (const LsPlane *in, LsSpan columns, int radius, uint8_t *sums, Sizes sizes)
{
  const uint8_t *leaving = ls_pixel_at (in, columns.x, columns.y - radius - 1);
  const uint8_t *entering = ls_pixel_at (in, columns.x, columns.y + radius);
  const int size = sizes.sample, in_line = LS_LINE / size, lanes = LS_VECTOR_SIZE / sizes.sum;
  ptrdiff_t count = columns.count * sizes.channels, ahead = ls_prefetch_distance (in), i = 0;

  for (; i + in_line <= count; i += in_line)
    {
      ls_prefetch (entering + i * size, ahead, LS_LINE);
      if (sizes.sum == 4)
        ls_prefetch (leaving + i * size, ahead, LS_LINE);
      LS_UNROLLED (k, in_line / lanes)
        {
          ptrdiff_t at = i + k * lanes;
          LsInts sum = ls_load (sums + at * sizes.sum);

          ls_store (sums + at * sizes.sum,
                    sizes.sum == 4 ? sum + ls_widen (entering + at * size, size)
                                         - ls_widen (leaving + at * size, size)
                                   : (LsInts) ((LsShorts) sum + ls_widen_bytes (entering + at)
                                               - ls_widen_bytes (leaving + at)));
        }
    }
  for (; i < count; i++)
    add_to (sums, sizes, i, sample_at (entering, i, sizes) - sample_at (leaving, i, sizes));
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

  for (; i + LS_LINE <= count; i += LS_LINE)
    {
      ls_prefetch (out + i, ahead, LS_LINE);
      for (ptrdiff_t at = i; at < i + LS_LINE; at += LS_VECTOR_SIZE)
        ls_narrow_byte_pair (out + at, mean_of_shorts (sums + at, channels, side),
                             mean_of_shorts (sums + at + LS_SHORT_LANES, channels, side));
    }
  for (; i < count; i += LS_SHORT_LANES)
    ls_narrow_some_bytes (out + i, (int) (count - i), mean_of_shorts (sums + i, channels, side));
}

LS_INLINE LsInts
mean_of_words (const uint32_t *totals, int channels, int reach, float scale)
{
  return ls_round (ls_to_floats ((LsInts) ls_window_total (totals, channels, reach)) * scale);
}

LS_INLINE void
average_words (uint8_t *out, ptrdiff_t ahead, const uint32_t *sums, uint32_t *totals, int count,
               Sizes sizes, int radius)
{
  const int channels = sizes.channels, size = sizes.sample, in_line = LS_LINE / size;
  int reach = 2 * radius * channels;
  float scale = ls_box_square_scale (radius);
  ptrdiff_t i = 0;

  ls_prefix_sums (totals, sums, count + reach, channels);
  for (; i + in_line <= count; i += in_line)
    {
      ls_prefetch (out + i * size, ahead, LS_LINE);
      LS_UNROLLED (k, in_line / LS_LANES)
        ls_narrow (out + (i + k * LS_LANES) * size, size,
                   mean_of_words (totals + i + k * LS_LANES, channels, reach, scale));
    }

  uint8_t rest[LS_LINE];

  for (ptrdiff_t at = i; at < count; at += LS_LANES)
    ls_narrow (rest + (at - i) * size, size,
               mean_of_words (totals + at, channels, reach, scale) & ((1 << 8 * size) - 1));
  memcpy (out + i * size, rest, (count - i) * size);
}

LS_INLINE int
blur (const LsWork *work, LsRect tile, uint8_t *scratch, Sizes sizes)
{
  const LsPlane *in = &work->in[0];
  int radius = ((const LsBox *) work->settings)->radius;
  LsSpan columns = ls_box_columns (in, tile, radius);
  int pixel = sizes.sum * sizes.channels, width = tile.width + 2 * radius;
  int before = columns.x - (tile.x - radius), count = tile.width * sizes.channels;
  size_t row_size = ls_pitch (width * sizes.channels, 4) * sizeof (uint32_t);
  uint8_t *sums = scratch + before * pixel;
  ptrdiff_t ahead = ls_prefetch_distance (&work->out);

  if (!ls_is_opaque (in, (LsRect){ tile.x, tile.y, tile.width, 1 }, radius))
    return 0;
  memset (scratch, 0, 2 * row_size + 64);
  columns.y = tile.y;
  gather (work, columns, sums, sizes);
  for (; columns.y < tile.y + tile.height; columns.y++)
    {
      uint8_t *out = ls_pixel_at (&work->out, tile.x, columns.y);

      if (columns.y > tile.y)
        slide (in, columns, radius, sums, sizes);
      /* The row that has entered is now in the cache. */
      if (!ls_is_opaque (in, (LsRect){ columns.x, columns.y + radius, columns.count, 1 }, 0))
        break;
      ls_repeat_edges (sums, pixel, before, columns.count, width);
      if (sizes.sum == 4)
        average_words (out, ahead, (uint32_t *) scratch, (uint32_t *) (scratch + row_size + 64),
                       count, sizes, radius);
      else
        LS_UNROLLED (i, MAX_SHORT_RADIUS)
          if (radius == i + 1)
            average_shorts (out, ahead, (uint16_t *) scratch, count, sizes.channels, 2 * i + 3);
    }
  return columns.y - tile.y;
}

int
ls_box_blur_samples (const LsWork *work, LsRect tile, void *scratch)
{
  const LsBox *box = work->settings;
  LsFormat format = work->in[0].layout.format;
  int channels = format.channels;

  if (format.sample == LS_U16 && !ls_has_alpha (format) && box->radius <= MAX_DEEP_RADIUS)
    return channels == 1 ? blur (work, tile, scratch, (Sizes){ 2, 4, 1 })
                         : blur (work, tile, scratch, (Sizes){ 2, 4, 3 });
  if (format.sample != LS_U8 || channels == 2 || (channels == 4 && box->radius > MAX_OPAQUE_RADIUS))
    return 0;
  if (box->radius <= MAX_SHORT_RADIUS)
    return blur (work, tile, scratch, (Sizes){ 1, 2, channels });
  return channels == 1   ? blur (work, tile, scratch, (Sizes){ 1, 4, 1 })
         : channels == 3 ? blur (work, tile, scratch, (Sizes){ 1, 4, 3 })
                         : blur (work, tile, scratch, (Sizes){ 1, 4, 4 });
}
