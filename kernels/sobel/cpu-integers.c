/* Opaque integer samples go straight from the image to the result, still interleaved, through lanes
 * twice their width, in which every sum is as exact as in floats. The square root sets the pace. */
#include "sobel/cpu.h"

typedef struct
{
  const uint8_t *above, *level, *below;
  ptrdiff_t spacing;
} Rows;

/* Known at compile time in every loop. */
typedef struct
{
  int sample;
  bool plain;
} Kind;

LS_INLINE LsInts
find_byte_edges (Rows rows, ptrdiff_t x, LsSobel settings, bool plain)
{
  const LsFormat bytes = { LS_U8, 1, 0 };
  ptrdiff_t west = x - rows.spacing, east = x + rows.spacing;
  LsInts north_west = ls_load (rows.above + west), north_east = ls_load (rows.above + east);
  LsInts south_west = ls_load (rows.below + west), south_east = ls_load (rows.below + east);
  LsShorts falling[2], rising[2], across[2], down[2], lengths[2];

  ls_subtract_bytes (south_east, north_west, 1, falling);
  ls_subtract_bytes (north_east, south_west, 1, rising);
  ls_subtract_bytes (ls_load (rows.level + east), ls_load (rows.level + west), 2, across);
  ls_subtract_bytes (ls_load (rows.below + x), ls_load (rows.above + x), 2, down);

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

/* Of a vector's even samples, or its odd ones. */
LS_INLINE LsInts
subtract_shorts (const uint8_t *first, const uint8_t *second, bool odd)
{
  LsWords a = (LsWords) ls_load (first), b = (LsWords) ls_load (second);

  return (LsInts) (odd ? (a >> 16) - (b >> 16) : (a & 0xffff) - (b & 0xffff));
}

LS_INLINE LsInts
find_short_edges (Rows rows, ptrdiff_t x, LsSobel settings)
{
  ptrdiff_t west = x - rows.spacing, east = x + rows.spacing;
  LsWords lengths = { 0 };

  LS_UNROLLED (odd, 2)
    {
      LsInts falling = subtract_shorts (rows.below + east, rows.above + west, odd);
      LsInts rising = subtract_shorts (rows.above + east, rows.below + west, odd);
      LsInts across = subtract_shorts (rows.level + east, rows.level + west, odd);
      LsInts down = subtract_shorts (rows.below + x, rows.above + x, odd);

      lengths |= (LsWords) ls_sobel_of_gradient (ls_to_floats (falling + rising + 2 * across),
                                                 ls_to_floats (falling - rising + 2 * down),
                                                 (LsFormat){ LS_U16, 1, 0 }, settings)
                 << 16 * odd;
    }
  return (LsInts) lengths;
}

/* A vector of results, from byte x on. */
LS_INLINE LsInts
find_edges (Rows rows, ptrdiff_t x, LsSobel settings, Kind kind)
{
  return kind.sample == LS_U8 ? find_byte_edges (rows, x, settings, kind.plain)
                              : find_short_edges (rows, x, settings);
}

/* A pixel at the picture's side goes by way of a copy with its neighbours. */
LS_INLINE void
find_side_edge (const LsWork *work, int column, int row, LsSobel settings, Kind kind, LsInts alpha)
{
  int spacing = ls_pixel_stride (work->out.layout.format);
  uint8_t copy[3][LS_VECTOR_SIZE + 16] = { 0 };

  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      {
        const uint8_t *pixel = ls_pixel_at (&work->in[0], column + x - 1, row + y - 1);

        LS_UNROLLED (i, 4 << kind.sample)
          if (i < spacing)
            copy[y][x * spacing + i] = pixel[i];
      }

  Rows rows = { copy[0], copy[1], copy[2], spacing };
  LsInts edges = find_edges (rows, spacing, settings, kind) | alpha;

  memcpy (ls_pixel_at (&work->out, column, row), &edges, spacing);
}

LS_INLINE int
find_rows (const LsWork *work, LsRect tile, LsSobel settings, Kind kind)
{
  const LsPlane *in = &work->in[0];
  int spacing = ls_pixel_stride (in->layout.format);
  LsInts alpha = ls_alpha_mask (in->layout.format);
  int first = ls_max (tile.x, 1);
  int end = ls_min (tile.x + tile.width, in->layout.width - 1);
  ptrdiff_t in_ahead = ls_prefetch_distance (in), out_ahead = ls_prefetch_distance (&work->out);
  ptrdiff_t last = (ptrdiff_t) (end - first) * spacing - LS_VECTOR_SIZE;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      Rows rows = { ls_pixel_at (in, first, y - 1), ls_pixel_at (in, first, y),
                    ls_pixel_at (in, first, y + 1), spacing };
      uint8_t *out = ls_pixel_at (&work->out, first, y);
      LsInts seen = alpha;

      for (ptrdiff_t next = 0, x = 0; next < last + LS_VECTOR_SIZE;
           next += LS_VECTOR_SIZE, x = next < last ? next : last)
        {
          ls_prefetch (rows.below + x, in_ahead, LS_VECTOR_SIZE);
          ls_prefetch (out + x, out_ahead, LS_VECTOR_SIZE);
          seen &= ls_load (rows.below + x - spacing) & ls_load (rows.below + x + spacing);
          ls_store (out + x, find_edges (rows, x, settings, kind) | alpha);
        }
      if (ls_lane_bits (seen != alpha) != 0)
        return y - tile.y;
      if (first > tile.x)
        find_side_edge (work, 0, y, settings, kind, alpha);
      if (end < tile.x + tile.width)
        find_side_edge (work, end, y, settings, kind, alpha);
    }
  return tile.height;
}

int
ls_sobel_integers (const LsWork *work, LsRect tile)
{
  const LsSobel *settings = work->settings;
  const LsSobel plain = { .gain = 1 };
  LsSobel given = { { 0 }, settings->direction, settings->invert, settings->gain };
  LsFormat format = work->in[0].layout.format;

  /* Each row checks the alpha of the one below it, so the first two are checked here. */
  if (format.sample > LS_U16 || format.linear || settings->working.linear || settings->working.gray
      || (tile.width - 2) * ls_pixel_stride (format) < 2 * LS_VECTOR_SIZE
      || !ls_is_opaque (&work->in[0], (LsRect){ tile.x, tile.y, tile.width, 1 }, 1))
    return 0;
  if (ls_sobel_is_plain (settings))
    return format.sample == LS_U8 ? find_rows (work, tile, plain, (Kind){ LS_U8, true })
                                  : find_rows (work, tile, plain, (Kind){ LS_U16, true });
  return format.sample == LS_U8 ? find_rows (work, tile, given, (Kind){ LS_U8 })
                                : find_rows (work, tile, given, (Kind){ LS_U16 });
}
