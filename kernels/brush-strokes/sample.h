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

LS_INLINE LsValues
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

typedef float LsCell __attribute__ ((vector_size (16), aligned (4)));

LS_INLINE LsCell
ls_load_cell (const uint8_t *at, int premultiply)
{
  LsCell cell = *(const LsCell *) at, opaque = cell;

  opaque[3] = 1;
  return premultiply ? opaque * cell[3] : cell;
}

/* A lane mixes its cells' four channels at once, which takes a third of the time of gathering each
 * channel. */
LS_INLINE LsValues
ls_mix_cells (const LsPlane *grid, LsInts column, LsInts row, LsFloats across, LsFloats down,
              int premultiply)
{
  LsOffsets first = ls_offsets_in (&grid->layout, column, row, sizeof (LsCell));
  LsOffsets last = ls_offsets_in (&grid->layout, column + 1, row + 1, sizeof (LsCell));
  LsFloats shares[2] = { across, down };
  union
  {
    LsCell cells[LS_LANES];
    LsFloats vectors[4];
  } mixed;

  __asm__("" : "+m"(shares));
  LS_UNROLLED (i, LS_LANES)
    {
      const uint8_t *upper = grid->pixels + (ptrdiff_t) first.rows[i] * grid->layout.stride;
      const uint8_t *lower = grid->pixels + (ptrdiff_t) last.rows[i] * grid->layout.stride;
      LsCell top = ls_load_cell (upper + first.columns[i], premultiply);
      LsCell bottom = ls_load_cell (lower + first.columns[i], premultiply);

      top += (ls_load_cell (upper + last.columns[i], premultiply) - top) * shares[0][i];
      bottom += (ls_load_cell (lower + last.columns[i], premultiply) - bottom) * shares[0][i];
      mixed.cells[i] = top + (bottom - top) * shares[1][i];
    }

#define LS_EVERY_OTHER(i, start) (2 * (i) + (start))
  LsFloats even[2], odd[2];

  LS_UNROLLED (i, 2)
    {
      even[i] = LS_SHUFFLE (mixed.vectors[2 * i], mixed.vectors[2 * i + 1], LS_EVERY_OTHER, 0);
      odd[i] = LS_SHUFFLE (mixed.vectors[2 * i], mixed.vectors[2 * i + 1], LS_EVERY_OTHER, 1);
    }
  return (LsValues){ { LS_SHUFFLE (even[0], even[1], LS_EVERY_OTHER, 0),
                       LS_SHUFFLE (odd[0], odd[1], LS_EVERY_OTHER, 0),
                       LS_SHUFFLE (even[0], even[1], LS_EVERY_OTHER, 1),
                       LS_SHUFFLE (odd[0], odd[1], LS_EVERY_OTHER, 1) } };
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
