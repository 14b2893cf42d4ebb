/* The passes of formulas.h, one pixel and one term at a time. */
#include "gaussian-blur/formulas.h"

#define TILE 64
/* The most inputs that a tile needs in one direction. */
#define REACH ((TILE << LS_MAX_SHIFT) + 2 * LS_MAX_PAIRS)

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE, TILE / 4, sizeof (LsValues) * REACH * (REACH / 2) };
}

static void
load_values (const LsPlane *plane, LsRect rect, LsWorking working, LsValues *values)
{
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      *values++ = ls_to_working (ls_load_pixel (plane, x, y), plane->layout.format, working);
}

static void
store_values (const LsPlane *plane, int x, int y, LsWorking working, LsValues values)
{
  ls_store_pixel (plane, x, y, ls_from_working (values, plane->layout.format, working));
}

/* in is the first tap, and the others follow spacing apart. */
static LsValues
smooth (const LsValues *in, ptrdiff_t spacing, const LsTaps *taps, const LsSmooth *settings)
{
  int pairs = ls_pairs (taps->first, taps->last);
  const LsValues *last = in + (taps->last - taps->first) * spacing;
  LsValues result = { 0 };

  for (int c = 0; c < settings->working.channels; c++)
    {
      float centre = in[(pairs - 1) * spacing].c[c];
      float sum = 0;

      for (int k = 0; k < pairs; k++)
        sum += ls_pair_term (taps->weights[k], in[k * spacing].c[c], last[-k * spacing].c[c]);
      result.c[c] = ls_finish_sum (sum, centre, settings->keeps_flat);
    }
  return result;
}

static void
run_smooth (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSmooth *settings = work->settings;
  const LsTaps *across = &settings->across;
  const LsTaps *down = &settings->down;
  LsRect needed = {
    (tile.x << across->shift) + across->first,
    (tile.y << down->shift) + down->first,
    ((tile.width - 1) << across->shift) + ls_count_taps (across),
    ((tile.height - 1) << down->shift) + ls_count_taps (down),
  };
  LsValues *row = scratch;
  LsValues *in = row + needed.width;

  load_values (&work->in[0], needed, settings->working, in);
  for (int y = 0; y < tile.height; y++)
    {
      for (int x = 0; x < needed.width; x++)
        row[x] = smooth (&in[(y << down->shift) * needed.width + x], needed.width, down, settings);
      for (int x = 0; x < tile.width; x++)
        store_values (&work->out, tile.x + x, tile.y + y, settings->working,
                      smooth (&row[x << across->shift], 1, across, settings));
    }
}

/* The value at a fine position, from cells that lie spacing apart and start at in with first_cell.
 */
static LsValues
interpolate (const LsValues *in, ptrdiff_t spacing, int first_cell, int position,
             const LsSpline *spline, const LsEnlarge *settings)
{
  if (spline->shift == 0)
    return in[(position - first_cell) * spacing];

  const float *w = spline->weights[position & ((1 << spline->shift) - 1)];
  LsValues result = { 0 };

  in += ((position >> spline->shift) + 1 - first_cell) * spacing;
  for (int c = 0; c < settings->working.channels; c++)
    result.c[c] = ls_spline (w[0], w[1], w[2], w[3], in[0].c[c], in[spacing].c[c],
                             in[2 * spacing].c[c], in[3 * spacing].c[c], settings->keeps_flat);
  return result;
}

static void
run_enlarge (const LsWork *work, LsRect tile, void *scratch)
{
  const LsEnlarge *settings = work->settings;
  int shift_x = settings->across.shift;
  int shift_y = settings->down.shift;
  LsRect cells = { (tile.x >> shift_x) + (shift_x > 0), (tile.y >> shift_y) + (shift_y > 0) };

  cells.width = ((tile.x + tile.width - 1) >> shift_x) + (shift_x > 0 ? 4 : 0) - cells.x + 1;
  cells.height = ((tile.y + tile.height - 1) >> shift_y) + (shift_y > 0 ? 4 : 0) - cells.y + 1;

  LsValues *in = scratch;
  LsValues *wide = in + cells.width * cells.height;

  load_values (&work->in[0], cells, settings->working, in);
  for (int y = 0; y < cells.height; y++)
    for (int x = 0; x < tile.width; x++)
      wide[y * tile.width + x] =
          interpolate (&in[y * cells.width], 1, cells.x, tile.x + x, &settings->across, settings);
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = 0; x < tile.width; x++)
      store_values (&work->out, tile.x + x, y, settings->working,
                    interpolate (&wide[x], tile.width, cells.y, y, &settings->down, settings));
}

static void
run_smooth_bytes (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSmoothBytes *settings = work->settings;
  int channels = work->out.layout.format.channels;
  int width = tile.width + 2 * settings->across.radius;
  int linear = settings->linear;
  uint32_t (*row)[4] = scratch;
  uint32_t (*in)[4] = row + width;
  LsWork floats = ls_float_work (work);

  if (channels == 4)
    run_smooth (&floats, tile, scratch);

  for (int y = 0; y < tile.height + 2 * settings->down.radius; y++)
    for (int x = 0; x < width; x++)
      {
        LsPixel pixel = ls_load_pixel (&work->in[0], tile.x - settings->across.radius + x,
                                       tile.y - settings->down.radius + y);

        for (int c = 0; c < channels; c++)
          in[y * width + x][c] =
              channels < 4 || pixel.c[3] == 255 ? ls_byte_value (pixel.c[c] << 8, linear) : 0;
      }

  for (int y = 0; y < tile.height; y++)
    {
      for (int x = 0; x < width; x++)
        for (int c = 0; c < channels; c++)
          row[x][c] = ls_column_value (
              ls_sum_bytes (&in[y * width + x][c], 4 * width, &settings->down), linear);
      for (int x = 0; x < tile.width; x++)
        {
          LsPixel pixel = { 0 };
          int sum = 0;

          for (int c = 0; c < channels; c++)
            {
              sum = (int) ls_sum_bytes (&row[x][c], 4, &settings->across);
              pixel.c[c] = (int) ls_byte_sample (sum, linear);
            }
          if (channels < 4 || sum == settings->opaque_sum)
            ls_store_pixel (&work->out, tile.x + x, tile.y + y, pixel);
        }
    }
}

const LsRoutine ls_smooth_serial = { tiling, run_smooth };
const LsRoutine ls_enlarge_serial = { tiling, run_enlarge };
const LsRoutine ls_smooth_bytes_serial = { tiling, run_smooth_bytes };
