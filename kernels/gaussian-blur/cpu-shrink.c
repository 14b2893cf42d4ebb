#include "gaussian-blur/cpu-shrink.h"

/* A weight of 1, in whole numbers. */
#define UNIT 512
#define MAX_ROWS (1 << LS_MAX_SHIFT)

/* The samples of one cell's rows, and what each of its four results takes of them. */
typedef struct
{
  const uint8_t *rows[MAX_ROWS];
  ptrdiff_t ahead;
  int count;
  int16_t weights[4][MAX_ROWS];
} Cell;

static int
count_inside (const LsPlane *plane, int x, int count)
{
  return ls_min (x + count, plane->layout.width) - ls_max (x, 0);
}

bool
ls_shrinker_fits (const LsWork *work, int x, int count)
{
  const LsSmooth *settings = work->settings;
  LsFormat format = work->in[0].layout.format;
  LsWorking working = settings->working;
  bool is_bell = settings->down.shift > 0 && settings->down.first < 0; /* or else a plain mean */

  return format.sample == LS_U8
         && (working.linear == format.linear || ls_is_rough (format, working)) && !working.gray
         && is_bell && count_inside (&work->in[0], x, count) * format.channels >= LS_SHORT_LANES;
}

/* Finishes the sums that this cell ends. Returns the AND of the samples, each times 256. */
LS_INLINE LsShorts
add_cell (const LsShrinker *shrinker, Cell cell, int rows, bool linear)
{
  float scale = (linear ? 0x1p-15f : 1.0f / LS_BYTE_SCALE) / UNIT;
  LsInts *begun = shrinker->begun;
  float *out = shrinker->sums;
  LsShorts common = ls_shorts (0xffff);

  LS_EACH_VECTOR (x, cell.count, LS_SHORT_LANES)
    {
      LsShorts values[MAX_ROWS];
      LsInts sums[4][2] = { 0 };

      LS_UNROLLED (i, LS_LANES == 16 ? rows / 2 : 1)
        ls_prefetch (cell.rows[(x / LS_SHORT_LANES + 2 * i) % rows] + x, cell.ahead, 1);
      LS_UNROLLED (y, rows)
        {
          values[y] = ls_widen_bytes_high (cell.rows[y] + x);
          common &= values[y];
          values[y] = ls_byte_value (values[y], linear);
        }
      LS_UNROLLED (i, 6)
        sums[i / 2][i % 2] = begun[i];
      LS_UNROLLED (k, 4)
        LS_UNROLLED (pair, rows / 2)
          {
            const int16_t *weights = cell.weights[k] + 2 * pair;
            LsInts terms[2];

            ls_weigh_pair (values[2 * pair], values[2 * pair + 1], weights[0], weights[1], terms);
            sums[k][0] += terms[0];
            sums[k][1] += terms[1];
          }
      LS_UNROLLED (i, 6)
        *begun++ = sums[1 + i / 2][i % 2];
      ls_order_halves (sums[0]);
      LS_UNROLLED (i, 2)
        ls_store (out + x + i * LS_LANES, ls_bits (ls_to_floats (sums[0][i]) * scale));
    }
  return common;
}

/* Result j takes the rows of cells j - LS_GRID_PAD to j - 1, but for the first row and the last. */
static bool
read_cell (LsShrinker *shrinker, const LsWork *work, LsRect tile, LsSpan span)
{
  const LsSmooth *settings = work->settings;
  const LsTaps *down = &settings->down;
  const LsPlane *in = &work->in[0];
  int rows = 1 << down->shift;
  int channels = in->layout.format.channels;
  bool linear = settings->working.linear != in->layout.format.linear;
  Cell cell = { .ahead = ls_prefetch_distance (in),
                .count = count_inside (in, span.x, span.count) * channels };

  for (int y = 0; y < rows; y++)
    {
      cell.rows[y] = ls_pixel_at (in, span.x,
                                  ls_clamp (shrinker->cell * rows + y, tile.y * rows + down->first,
                                            (tile.y + tile.height - 1) * rows + down->last));
      for (int k = 0; k < 4; k++)
        {
          int from_end = ls_min ((3 - k) * rows + y, (k + 1) * rows - 1 - y);

          cell.weights[k][y] = (int16_t) (from_end > 0 ? down->weights[from_end - 1] * UNIT : 0);
        }
    }
  shrinker->cell++;

  LsShorts common =
      rows == 2 ? linear ? add_cell (shrinker, cell, 2, true) : add_cell (shrinker, cell, 2, false)
      : linear ? add_cell (shrinker, cell, 4, true)
                : add_cell (shrinker, cell, 4, false);

  for (int i = channels - 1; i < LS_SHORT_LANES && channels % 2 == 0; i += channels)
    if (common[i] != 255 << 8)
      return false;
  return true;
}

bool
ls_shrinker_read (LsShrinker *shrinker, const LsWork *work, LsRect tile, LsSpan span, float *values,
                  int pitch)
{
  const LsPlane *in = &work->in[0];
  int channels = in->layout.format.channels;
  LsPlane sums = { (uint8_t *) shrinker->sums,
                   { { LS_FLOAT, channels }, in->layout.width, 1, ls_max (span.x, 0), .rows = 1 } };

  if (span.y == tile.y)
    shrinker->cell = tile.y - LS_GRID_PAD;
  while (shrinker->cell < span.y)
    if (!read_cell (shrinker, work, tile, span))
      return false;

  ls_read_samples (&sums, (LsSpan){ span.x, 0, span.count }, (int32_t *) values, pitch);
  for (int x = 0; x < span.count && channels % 2 == 0; x += LS_LANES)
    ls_store (values + (channels - 1) * pitch + x, ls_bits (ls_floats (255)));
  return true;
}
