/* Builds a Gaussian from the passes of kernels/gaussian-blur.
 *
 * A small sigma is one FIR. A larger one shrinks the picture with a cubic B-spline until sigma is 2
 * to 4 cells, blurs that grid by what variance is still missing, and enlarges it with the same
 * spline. The grid is anchored to the picture's corner, so no result depends on the tiling, as that
 * of a recursive filter would. */
#include "filters/filters.h"
#include "gaussian-blur/formulas.h"

/* Below 2 cells, the spline's aliasing would pass a quarter of a level. */
#define LEAST_GRID_SIGMA 2.0
/* The tails beyond hold 6e-5 of the weight: a fifth of a level in the darkest linear light. */
#define CUT 4.0
/* Up to here the fixed-point FIR is faster than the grid. */
#define MOST_BYTE_SIGMA ((LS_MAX_PAIRS - 1) / CUT)
#define MOST_GRIDS 8

static const LsKernel smooth_kernel = { .settings_size = sizeof (LsSmooth),
                                        LS_ROUTINES (ls_smooth) };
static const LsKernel enlarge_kernel = { .settings_size = sizeof (LsEnlarge),
                                         LS_ROUTINES (ls_enlarge) };
static const LsKernel bytes_kernel = { .settings_size = sizeof (LsSmoothBytes),
                                       LS_ROUTINES (ls_smooth_bytes) };

/* Fills in the weights of the pairs, from the outermost to the centre, and returns the radius. */
static int
gaussian_pairs (double sigma, double weights[LS_MAX_PAIRS])
{
  /* Under this, a neighbour's weight is below 1e-21, and would only make slow denormals. */
  int radius = sigma < 0.1 ? 0 : (int) ceil (CUT * sigma);
  double total = 1;

  weights[radius] = 0.5;
  for (int k = 0; k < radius; k++)
    {
      weights[k] = exp (-0.5 * (radius - k) * (radius - k) / (sigma * sigma));
      total += 2 * weights[k];
    }
  for (int k = 0; k <= radius; k++)
    weights[k] /= total;
  return radius;
}

static LsTaps
gaussian_taps (double sigma)
{
  double weights[LS_MAX_PAIRS];
  int radius = gaussian_pairs (sigma, weights);
  LsTaps taps = { .first = -radius, .last = radius };

  for (int k = 0; k <= radius; k++)
    taps.weights[k] = (float) weights[k];
  return taps;
}

static LsByteTaps
gaussian_byte_taps (double sigma)
{
  double weights[LS_MAX_PAIRS];
  LsByteTaps taps = { .radius = gaussian_pairs (sigma, weights) };
  double sum = 0;
  int rounded_sum = 0;

  /* Rounding the running sum keeps the total exact, and with it flat areas. */
  for (int k = 0; k <= taps.radius; k++)
    {
      sum += weights[k];
      taps.weights[k] = (int) lround (sum * 65536) - rounded_sum;
      rounded_sum += taps.weights[k];
    }
  return taps;
}

/* The cubic B-spline at tap 0 to 4m - 1 of a cell m pixels wide. Its variance is m^2 / 3. */
static double
spline_at (int tap, int shift)
{
  double x = fabs ((tap + 0.5) / (1 << shift) - 2);

  return x < 1 ? (4 - 6 * x * x + 3 * x * x * x) / 6 : (2 - x) * (2 - x) * (2 - x) / 6;
}

static LsTaps
shrinking_taps (int shift)
{
  LsTaps taps = { shift, -(LS_GRID_PAD << shift), -1 };

  if (shift == 0)
    return gaussian_taps (0);
  for (int k = 0; k < 2 << shift; k++)
    taps.weights[k] = (float) (spline_at (k, shift) / (1 << shift));
  return taps;
}

static LsSpline
enlarging_spline (int shift)
{
  LsSpline spline = { shift };

  for (int phase = 0; phase < 1 << shift; phase++)
    for (int k = 0; k < 4; k++)
      spline.weights[phase][k] = (float) spline_at (((3 - k) << shift) + phase, shift);
  return spline;
}

static int
count_cells (int pixels, int shift)
{
  return shift == 0 ? pixels : LS_GRID_PAD + 1 + ((pixels + (1 << shift) - 2) >> shift);
}

static LsReach
taps_reach (const LsTaps *taps)
{
  return (LsReach){ .up = taps->shift, .first = taps->first, .last = taps->last };
}

static LsReach
spline_reach (const LsSpline *spline)
{
  return spline->shift == 0 ? (LsReach){ 0 }
                            : (LsReach){ .down = spline->shift, .first = 1, .last = 4 };
}

static void
add_smooth (LsPlan *plan, const LsSmooth *smooth, LsFormat format)
{
  const LsPass *in = ls_plan_last (plan);
  LsShape out = { format, count_cells (in->out.width, smooth->across.shift),
                  count_cells (in->out.height, smooth->down.shift) };

  ls_plan_add (plan, &smooth_kernel, smooth, out,
               (LsInput){ in, taps_reach (&smooth->across), taps_reach (&smooth->down) });
}

/* Picks the next grid for one direction, and turns sigma into what remains, in its cells. */
static int
coarsen (double *sigma)
{
  int shift = 0;

  while (shift < LS_MAX_SHIFT && *sigma / (2 << shift) >= LEAST_GRID_SIGMA)
    shift++;
  if (shift > 0)
    *sigma = sqrt (*sigma * *sigma / (1 << 2 * shift) - 2.0 / 3);
  return shift;
}

void
ls_plan_gaussian (LsPlan *plan, LsWorking working, double sigma_x, double sigma_y, LsFormat result)
{
  LsShape image = ls_plan_last (plan)->out;
  LsFormat grid = { LS_WORKING, working.channels, working.linear };
  int steady = image.format.sample == LS_FLOAT;

  if (result.sample == LS_U8 && !ls_has_alpha (result) && result.linear == working.linear
      && MAX (sigma_x, sigma_y) <= MOST_BYTE_SIGMA)
    {
      LsSmoothBytes bytes = { gaussian_byte_taps (sigma_x), gaussian_byte_taps (sigma_y) };

      ls_plan_add (plan, &bytes_kernel, &bytes, image,
                   ls_input_around (ls_plan_last (plan), bytes.across.radius, bytes.down.radius));
      return;
    }

  LsEnlarge enlarges[MOST_GRIDS];
  LsShape shapes[MOST_GRIDS];
  int grids = 0;

  for (; MAX (sigma_x, sigma_y) >= 2 * LEAST_GRID_SIGMA; grids++)
    {
      int shift_x = coarsen (&sigma_x);
      int shift_y = coarsen (&sigma_y);

      shapes[grids] = ls_plan_last (plan)->out;
      shapes[grids].format = grids == 0 ? result : grid;
      enlarges[grids] =
          (LsEnlarge){ working, steady, enlarging_spline (shift_x), enlarging_spline (shift_y) };
      add_smooth (
          plan, &(LsSmooth){ working, steady, shrinking_taps (shift_x), shrinking_taps (shift_y) },
          grid);
    }

  add_smooth (plan,
              &(LsSmooth){ working, steady, gaussian_taps (sigma_x), gaussian_taps (sigma_y) },
              grids > 0 ? grid : result);

  while (grids-- > 0)
    ls_plan_add (plan, &enlarge_kernel, &enlarges[grids], shapes[grids],
                 (LsInput){ ls_plan_last (plan), spline_reach (&enlarges[grids].across),
                            spline_reach (&enlarges[grids].down) });
}
