/* Builds a Gaussian, or the plain means of squares, from the passes of kernels/gaussian-blur.
 *
 * A small sigma is one FIR. A larger one shrinks the picture with a cubic B-spline until sigma is a
 * few cells, blurs that grid by what is still missing, and enlarges it with the same spline. The
 * grid is anchored to the picture's corner, so no result depends on the tiling, as that of a
 * recursive filter would. */
#include "filters/filters.h"
#include "gaussian-blur/formulas.h"

/* The tails beyond hold 6e-5 of the weight: a fifth of a level in the darkest linear light. */
#define CUT 4.0
/* Floats can hold highlights a thousand times white, whose halo would show a square edge there. */
#define FLOAT_CUT 5.2
/* Up to here the fixed-point FIR is faster than the grid. */
#define MOST_BYTE_SIGMA 4.0
#define MOST_GRIDS 8

/* The least sigma, in cells, that a grid may be left with. At 1.35 the error over all pictures, in
 * either light, is at most 0.42 of a level. A gradient in dark linear light magnifies it some
 * fifty times, and needs the finer grid. */
#define COARSE_GRID_SIGMA 1.35
#define FINE_GRID_SIGMA 2.5
/* The errors of the two directions add up. Where the grid across is left fine, the one down may
 * be this coarse, for 0.45 of a level. */
#define LONE_GRID_SIGMA 1.25
/* A grid left with this much adds only 0.02 of a level. */
#define HARMLESS_SIGMA 2.3

/* What a direction's blur still lacks, in cells: its second and fourth cumulants. The splines are
 * flatter at the top than a Gaussian, and making up for that halves the error. */
typedef struct
{
  double variance;
  double excess;
} Missing;

static const LsKernel smooth_kernel = { .settings_size = sizeof (LsSmooth),
                                        .nanoseconds = 0.8,
                                        LS_ROUTINES (ls_smooth) };
static const LsKernel enlarge_kernel = { .settings_size = sizeof (LsEnlarge),
                                         .nanoseconds = 0.5,
                                         LS_ROUTINES (ls_enlarge) };
static const LsKernel bytes_kernel = { .settings_size = sizeof (LsSmoothBytes),
                                       .nanoseconds = 0.4,
                                       LS_ROUTINES (ls_smooth_bytes) };

/* Fills in the weights of the pairs, from the outermost to the centre, and returns the radius. */
static int
gaussian_pairs (Missing missing, double cut, double weights[LS_MAX_PAIRS])
{
  double sigma = sqrt (missing.variance);
  /* Under this, a neighbour's weight is below 1e-21, and would only make slow denormals. */
  int radius = sigma < 0.1 ? 0 : (int) ceil (cut * sigma);
  double total = 0;

  g_assert (radius < LS_MAX_PAIRS);
  for (int k = 0; k <= radius; k++)
    {
      double z2 = radius > 0 ? pow ((radius - k) / sigma, 2) : 0;

      weights[k] = exp (-0.5 * z2) / (k == radius ? 2 : 1);
      if (missing.excess != 0) /* the Gram-Charlier series, to its fourth term */
        weights[k] *= 1 + missing.excess / pow (sigma, 4) * (z2 * z2 - 6 * z2 + 3) / 24;
      total += 2 * weights[k];
    }
  for (int k = 0; k <= radius; k++)
    weights[k] /= total;
  return radius;
}

static LsTaps
gaussian_taps (Missing missing, double cut)
{
  double weights[LS_MAX_PAIRS];
  int radius = gaussian_pairs (missing, cut, weights);
  LsTaps taps = { .first = -radius, .last = radius };

  for (int k = 0; k <= radius; k++)
    taps.weights[k] = (float) weights[k];
  return taps;
}

static LsByteTaps
gaussian_byte_taps (Missing missing)
{
  double weights[LS_MAX_PAIRS];
  LsByteTaps taps = { .radius = gaussian_pairs (missing, CUT, weights) };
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

/* The cubic B-spline at tap 0 to 4m - 1 of a cell m pixels wide. */
static double
spline_at (int tap, int shift)
{
  double x = fabs ((tap + 0.5) / (1 << shift) - 2);

  return x < 1 ? (4 - 6 * x * x + 3 * x * x * x) / 6 : (2 - x) * (2 - x) * (2 - x) / 6;
}

/* In cells. */
static double
spline_moment (int shift, int order)
{
  double moment = 0;

  for (int tap = 0; tap < 4 << shift; tap++)
    moment += spline_at (tap, shift) * pow ((tap + 0.5) / (1 << shift) - 2, order);
  return moment / (1 << shift);
}

static LsTaps
shrinking_taps (int shift)
{
  LsTaps taps = { shift, -(LS_GRID_PAD << shift), -1 };

  if (shift == 0)
    return gaussian_taps ((Missing){ 0 }, CUT);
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

/* Picks the next grid for one direction, and takes off what the spline adds on the way down and on
 * the way up. */
static int
coarsen (Missing *missing, double least_sigma)
{
  int shift = 0;

  while (shift < LS_MAX_SHIFT && sqrt (missing->variance) / (2 << shift) >= least_sigma)
    shift++;
  if (shift > 0)
    {
      double variance = spline_moment (shift, 2);
      double excess = spline_moment (shift, 4) - 3 * variance * variance;

      missing->variance = missing->variance / (1 << 2 * shift) - 2 * variance;
      missing->excess = missing->excess / (1 << 4 * shift) - 2 * excess;
    }
  return shift;
}

void
ls_plan_gaussian (LsPlan *plan, LsWorking working, double sigma_x, double sigma_y, LsFormat result)
{
  LsShape image = ls_plan_last (plan)->out;
  LsFormat grid = { LS_WORKING, working.channels, working.linear };
  int steady = image.format.sample == LS_FLOAT;
  double least = working.rough ? COARSE_GRID_SIGMA : FINE_GRID_SIGMA;
  double cut = steady && working.rough ? FLOAT_CUT : CUT;
  Missing across = { sigma_x * sigma_x };
  Missing down = { sigma_y * sigma_y };

  if (result.sample == LS_U8 && !ls_has_alpha (result) && result.linear == working.linear
      && MAX (sigma_x, sigma_y) <= MOST_BYTE_SIGMA)
    {
      LsSmoothBytes bytes = { gaussian_byte_taps (across), gaussian_byte_taps (down) };

      ls_plan_add (plan, &bytes_kernel, &bytes, image,
                   ls_input_around (ls_plan_last (plan), bytes.across.radius, bytes.down.radius));
      return;
    }

  LsEnlarge enlarges[MOST_GRIDS];
  LsShape shapes[MOST_GRIDS];
  int grids = 0;

  for (; sqrt (MAX (across.variance, down.variance)) >= 2 * least; grids++)
    {
      int shift_x = coarsen (&across, least);
      double left = sqrt (across.variance);
      gboolean lone = working.rough && left >= HARMLESS_SIGMA && left < 2 * least;
      int shift_y = coarsen (&down, lone ? LONE_GRID_SIGMA : least);

      shapes[grids] = ls_plan_last (plan)->out;
      shapes[grids].format = grids == 0 ? result : grid;
      enlarges[grids] =
          (LsEnlarge){ working, steady, enlarging_spline (shift_x), enlarging_spline (shift_y) };
      add_smooth (
          plan, &(LsSmooth){ working, steady, shrinking_taps (shift_x), shrinking_taps (shift_y) },
          grid);
    }

  add_smooth (
      plan, &(LsSmooth){ working, steady, gaussian_taps (across, cut), gaussian_taps (down, cut) },
      grids > 0 ? grid : result);

  while (grids-- > 0)
    ls_plan_add (plan, &enlarge_kernel, &enlarges[grids], shapes[grids],
                 (LsInput){ ls_plan_last (plan), spline_reach (&enlarges[grids].across),
                            spline_reach (&enlarges[grids].down) });
}

void
ls_plan_shrink (LsPlan *plan, LsWorking working, int shift)
{
  do
    {
      const LsPass *in = ls_plan_last (plan);
      int step = MIN (shift, LS_MAX_SHIFT);
      float weight = 1.0f / (float) MAX (1 << step, 2);
      LsTaps taps = { step, 0, (1 << step) - 1, { weight, weight } };
      LsShape out = { { LS_WORKING, working.channels, working.linear },
                      ((in->out.width - 1) >> step) + 1,
                      ((in->out.height - 1) >> step) + 1 };

      ls_plan_add (plan, &smooth_kernel, &(LsSmooth){ working, FALSE, taps, taps }, out,
                   (LsInput){ in, taps_reach (&taps), taps_reach (&taps) });
      shift -= step;
    }
  while (shift > 0);
}
