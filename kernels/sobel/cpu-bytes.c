/* Opaque 8-bit samples go straight from the image to the result, still interleaved, through 16-bit
 * lanes in which every sum is as exact as in floats. The square root sets the pace. */
#include "sobel/cpu.h"

typedef struct
{
  const uint8_t *above, *level, *below;
  ptrdiff_t step;
} Rows;

/* A vector of results. The samples that were read are ANDed into seen. */
LS_INLINE LsInts
find_edges (Rows rows, ptrdiff_t x, LsSobel settings, bool plain, LsInts *seen)
{
  const LsFormat bytes = { LS_U8, 1, 0 };
  ptrdiff_t west = x - rows.step, east = x + rows.step;
  LsInts north_west = ls_load (rows.above + west), north_east = ls_load (rows.above + east);
  LsInts south_west = ls_load (rows.below + west), south_east = ls_load (rows.below + east);
  LsShorts falling[2], rising[2], across[2], down[2], lengths[2];

  ls_subtract_bytes (south_east, north_west, 1, falling);
  ls_subtract_bytes (north_east, south_west, 1, rising);
  ls_subtract_bytes (ls_load (rows.level + east), ls_load (rows.level + west), 2, across);
  ls_subtract_bytes (ls_load (rows.below + x), ls_load (rows.above + x), 2, down);
  *seen &= south_west & south_east;

  LS_UNROLLED (i, 2)
    {
      uint16_t keep_across = settings.direction == LS_SOBEL_Y ? 0 : 0xffff;
      uint16_t keep_down = settings.direction == LS_SOBEL_X ? 0 : 0xffff;
      LsInts halves[2];

      ls_sum_of_squares ((falling[i] + rising[i] + across[i]) & keep_across,
                         (falling[i] - rising[i] + down[i]) & keep_down, halves);
      LS_UNROLLED (half, 2)
        {
          LsFloats length = ls_sqrt (ls_to_floats (halves[half]));

          halves[half] = plain ? ls_round (length) : ls_sobel_sample (length, bytes, settings);
        }
      lengths[i] = ls_join_halves (halves);
    }
  return ls_join_bytes (lengths);
}

/* A pixel at the picture's side goes by way of a copy with its neighbours. */
LS_INLINE void
find_side_edge (const LsWork *work, int column, int row, LsSobel settings, bool plain, LsInts alpha)
{
  int step = work->out.layout.format.channels;
  uint8_t copy[3][LS_VECTOR_SIZE + 8] = { 0 };
  LsInts unused = { 0 };

  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      {
        const uint8_t *pixel = ls_pixel_at (&work->in[0], column + x - 1, row + y - 1);

        LS_EACH_CHANNEL (c, step)
          copy[y][x * step + c] = pixel[c];
      }

  Rows rows = { copy[0], copy[1], copy[2], step };
  LsInts edges = find_edges (rows, step, settings, plain, &unused) | alpha;

  memcpy (ls_pixel_at (&work->out, column, row), &edges, step);
}

LS_INLINE int
find_rows (const LsWork *work, LsRect tile, LsSobel settings, bool plain)
{
  const LsPlane *in = &work->in[0];
  int step = in->layout.format.channels;
  LsInts alpha = ls_ints (step == 4 ? (int) 0xff000000 : step == 2 ? (int) 0xff00ff00 : 0);
  int first = ls_max (tile.x, 1);
  int end = ls_min (tile.x + tile.width, in->layout.width - 1);
  ptrdiff_t in_ahead = ls_ahead (in), out_ahead = ls_ahead (&work->out);
  ptrdiff_t last = (ptrdiff_t) (end - first) * step - LS_VECTOR_SIZE;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      Rows rows = { ls_pixel_at (in, first, y - 1), ls_pixel_at (in, first, y),
                    ls_pixel_at (in, first, y + 1), step };
      uint8_t *out = ls_pixel_at (&work->out, first, y);
      LsInts seen = alpha;

      for (ptrdiff_t next = 0, x = 0; next < last + LS_VECTOR_SIZE;
           next += LS_VECTOR_SIZE, x = next < last ? next : last)
        {
          ls_fetch (rows.below + x, in_ahead, LS_VECTOR_SIZE);
          ls_fetch (out + x, out_ahead, LS_VECTOR_SIZE);
          ls_store (out + x, find_edges (rows, x, settings, plain, &seen) | alpha);
        }
      if (ls_lane_bits (seen != alpha) != 0)
        return y - tile.y;
      if (first > tile.x)
        find_side_edge (work, 0, y, settings, plain, alpha);
      if (end < tile.x + tile.width)
        find_side_edge (work, end, y, settings, plain, alpha);
    }
  return tile.height;
}

int
ls_sobel_bytes (const LsWork *work, LsRect tile)
{
  const LsSobel *settings = work->settings;
  LsFormat format = work->in[0].layout.format;

  /* Each row checks the alpha of the one below it, so the first two are checked here. */
  if (format.sample != LS_U8 || format.linear || settings->working.linear || settings->working.gray
      || (tile.width - 2) * format.channels < 2 * LS_VECTOR_SIZE
      || !ls_is_opaque (&work->in[0], (LsRect){ tile.x, tile.y, tile.width, 1 }, 1))
    return 0;
  if (ls_sobel_is_plain (settings))
    return find_rows (work, tile, (LsSobel){ .gain = 1 }, true);
  return find_rows (
      work, tile, (LsSobel){ { 0 }, settings->direction, settings->invert, settings->gain }, false);
}
