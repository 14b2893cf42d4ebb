/* Planes, read at any place by each lane. Beyond the picture, its edge repeats. */
#pragma once

#include "common/flow/paint.h"

#ifdef LS_ISA

#define ls_any(condition) (ls_lane_bits (condition) != 0)

/* Each lane's row in a plane's memory, and the bytes before its column. An offset from the plane's
 * start would not fit in a lane. */
typedef struct
{
  int32_t rows[LS_LANES], columns[LS_LANES];
} LsOffsets;

LS_INLINE LsOffsets
ls_offsets_in (const LsLayout *layout, LsInts x, LsInts y, int pixel_size)
{
  LsInts column = ls_min_ints (ls_max_ints (x, ls_ints (0)), ls_ints (layout->width - 1));
  LsInts row =
      ls_min_ints (ls_max_ints (y, ls_ints (0)), ls_ints (layout->height - 1)) - layout->top;
  LsOffsets offsets;

  ls_store (offsets.rows, row - ((row >= layout->rows) & layout->rows));
  ls_store (offsets.columns, (column - layout->left) * pixel_size);
  /* Reading them back is cheaper than taking each out of its register. */
  __asm__("" : "+m"(offsets));
  return offsets;
}

__attribute__ ((unused)) LS_NOINLINE LsValues
ls_plane_gather (const LsPlane *plane, LsInts x, LsInts y, int channels)
{
  LsOffsets offsets = ls_offsets_in (&plane->layout, x, y, sizeof (float));
  LsValues values = { 0 };

  LS_EACH_CHANNEL (c, channels)
    {
      const uint8_t *channel = plane->pixels + c * plane->layout.pitch;

#define LS_LOAD_LANE(i, start)                                                                     \
  *(const float *) ((start) + (ptrdiff_t) offsets.rows[i] * plane->layout.stride                   \
                    + offsets.columns[i])
      values.c[c] = (LsFloats){ LS_EACH_LANE (LS_LOAD_LANE, channel) };
    }
  return values;
}

/* A cell for each four lanes: those that lane first, first + 4 and so on point at. */
LS_INLINE LsFloats
ls_load_cells (const LsPlane *grid, const int32_t *rows, const int32_t *columns, int first)
{
  LsFloats cells;

#define LS_CELL(i)                                                                                 \
  (const float *) (grid->pixels + (ptrdiff_t) rows[first + (i)] * grid->layout.stride              \
                   + columns[first + (i)])
#if LS_LANES == 4
  cells = ls_load_floats (LS_CELL (0));
#elif LS_LANES == 8
  cells = _mm256_loadu2_m128 (LS_CELL (4), LS_CELL (0));
#else
  cells =
      _mm512_insertf32x8 (_mm512_castps256_ps512 (_mm256_loadu2_m128 (LS_CELL (4), LS_CELL (0))),
                          _mm256_loadu2_m128 (LS_CELL (12), LS_CELL (8)), 1);
#endif
  return cells;
}

/* Shuffles within each four lanes. */
#define LS_ONE_OF_FOUR(i, which) ((i) / 4 * 4 + (which))
#define LS_ZIP_ONES(i, half) ((i) / 4 * 4 + (half) *2 + (i) % 4 / 2 + (i) % 2 * LS_LANES)
#define LS_ZIP_TWOS(i, half) ((i) / 4 * 4 + (half) *2 + (i) % 2 + (i) % 4 / 2 * LS_LANES)

LS_INLINE LsFloats
ls_premultiply_cells (LsFloats cells)
{
  return ls_select (LS_LANE_NUMBERS % 4 == 3, cells,
                    cells * LS_SHUFFLE (cells, cells, LS_ONE_OF_FOUR, 3));
}

/* Whole cells are mixed, and only then sorted into channels, which takes a third of the time of
 * gathering each channel. */
__attribute__ ((unused)) LS_NOINLINE LsValues
ls_mix_cells (const LsPlane *grid, LsInts column, LsInts row, LsFloats across, LsFloats down,
              int premultiply)
{
  LsOffsets first = ls_offsets_in (&grid->layout, column, row, 4 * sizeof (float));
  LsOffsets last = ls_offsets_in (&grid->layout, column + 1, row + 1, 4 * sizeof (float));
  LsFloats acrosses[] = { LS_SHUFFLE (across, across, LS_ONE_OF_FOUR, 0),
                          LS_SHUFFLE (across, across, LS_ONE_OF_FOUR, 1),
                          LS_SHUFFLE (across, across, LS_ONE_OF_FOUR, 2),
                          LS_SHUFFLE (across, across, LS_ONE_OF_FOUR, 3) };
  LsFloats downs[] = { LS_SHUFFLE (down, down, LS_ONE_OF_FOUR, 0),
                       LS_SHUFFLE (down, down, LS_ONE_OF_FOUR, 1),
                       LS_SHUFFLE (down, down, LS_ONE_OF_FOUR, 2),
                       LS_SHUFFLE (down, down, LS_ONE_OF_FOUR, 3) };
  LsFloats mixed[4], pairs[4];
  LsValues values;

  LS_UNROLLED (lane, 4)
    {
      LsFloats corners[4];

      LS_UNROLLED (i, 4)
        {
          corners[i] = ls_load_cells (grid, i < 2 ? first.rows : last.rows,
                                      i % 2 == 0 ? first.columns : last.columns, lane);
          if (premultiply)
            corners[i] = ls_premultiply_cells (corners[i]);
        }
      mixed[lane] = ls_mix (ls_mix (corners[0], corners[1], acrosses[lane]),
                            ls_mix (corners[2], corners[3], acrosses[lane]), downs[lane]);
    }
  LS_UNROLLED (i, 2)
    {
      pairs[i] = LS_SHUFFLE (mixed[2 * i], mixed[2 * i + 1], LS_ZIP_ONES, 0);
      pairs[2 + i] = LS_SHUFFLE (mixed[2 * i], mixed[2 * i + 1], LS_ZIP_ONES, 1);
    }
  LS_UNROLLED (i, 2)
    {
      values.c[2 * i] = LS_SHUFFLE (pairs[2 * i], pairs[2 * i + 1], LS_ZIP_TWOS, 0);
      values.c[2 * i + 1] = LS_SHUFFLE (pairs[2 * i], pairs[2 * i + 1], LS_ZIP_TWOS, 1);
    }
  return values;
}

#else

#define ls_any(condition) (condition)
#define ls_plane_gather ls_window_gather

LS_INLINE LsValues
ls_mix_cells (const LsPlane *grid, int column, int row, float across, float down, int premultiply)
{
  LsValues cells[4], values;

  LS_UNROLLED (i, 4)
    {
      LS_GLOBAL const float *cell =
          (LS_GLOBAL const float *) ls_pixel_at (grid, column + i % 2, row + i / 2);

      LS_UNROLLED (c, 4)
        cells[i].c[c] = premultiply && c < 3 ? cell[c] * cell[3] : cell[c];
    }
  LS_UNROLLED (c, 4)
    values.c[c] = ls_mix (ls_mix (cells[0].c[c], cells[1].c[c], across),
                          ls_mix (cells[2].c[c], cells[3].c[c], across), down);
  return values;
}

#endif

/* Bilinear, from a grid whose cells hold four floats side by side. The place is in pixels, and
 * scale is the cells in one. */
LS_INLINE LsValues
ls_grid_at (const LsPlane *grid, LsFloats x, LsFloats y, float scale, int premultiply)
{
  LsFloats across = ls_at_least (x * scale - 0.5f, 0.0f),
           down = ls_at_least (y * scale - 0.5f, 0.0f);
  LsInts column = ls_truncate (across), row = ls_truncate (down);

  return ls_mix_cells (grid, column, row, across - ls_to_floats (column), down - ls_to_floats (row),
                       premultiply);
}
