/* Slopes, crossovers, tables and plots, on given times. */
#include "report/plot/plot.h"
#include "report/timing/caveats.h"
#include "report/timing/results-table.h"
#include "report/timing/results.h"

#include <math.h>

static Measurement *
add (Results *results, const char *device, double pixels, double median)
{
  Measurement *result = measurement_new ();

  result->recipe = g_strdup ("sobel");
  result->device = g_strdup (device);
  result->kind = g_strdup (strchr (device, ':') != NULL ? KIND_GPU : KIND_PROCESSOR);
  result->width = pixels;
  result->height = 1;
  result->median = median;
  results_add (results, result);
  return result;
}

static double
slope_of (const Results *results)
{
  g_autoptr (GArray) all = series_list (results);

  return series_slope (&g_array_index (all, Series, 0));
}

static void
test_slope (void)
{
  g_autoptr (Results) results = results_new ();

  add (results, "cpu", 10, 1);
  add (results, "cpu", 10, 1);
  g_assert_true (isnan (slope_of (results)));

  /* The points (1, 0), (1, 0), (2, 3) and (3, 4), in powers of ten. */
  add (results, "cpu", 1000, 10000);
  g_assert_cmpfloat_with_epsilon (slope_of (results), 2, 1e-9);
  add (results, "cpu", 100, 1000);
  g_assert_cmpfloat_with_epsilon (slope_of (results), 23.0 / 11, 1e-9);

  add (results, "cpu", 1e6, 1)->crop_width = 5;
  add (results, "cpu", 1e7, 1)->block = 64;
  g_assert_cmpfloat_with_epsilon (slope_of (results), 23.0 / 11, 1e-9);
}

/* At 1000, 10000... pixels, where cpu takes 1, 10... ms. */
static Crossover
cross (const double *gpu, guint count)
{
  g_autoptr (Results) results = results_new ();

  for (guint i = 0; i < count; i++)
    {
      add (results, "cpu", pow (10, 3 + i), pow (10, i));
      add (results, "cuda:0", pow (10, 3 + i), gpu[i]);
    }

  g_autoptr (GArray) all = series_list (results);

  g_assert_cmpint (series_crossover (all, &g_array_index (all, Series, 0)).outcome, ==,
                   CROSSOVER_UNKNOWN);
  return series_crossover (all, &g_array_index (all, Series, 1));
}

static void
test_crossover (void)
{
  Crossover flat = cross ((double[]){ 20, 20, 20, 20 }, 4);
  Crossover twice = cross ((double[]){ 0.5, 20, 50, 100 }, 4);

  g_assert_cmpint (flat.outcome, ==, CROSSOVER_AT);
  g_assert_cmpfloat_with_epsilon (flat.pixels, 20000, 1e-6);
  g_assert_cmpfloat_with_epsilon (flat.milliseconds, 20, 1e-9);
  g_assert_cmpint (twice.outcome, ==, CROSSOVER_AT);
  g_assert_cmpfloat_with_epsilon (twice.pixels, pow (10, 4.5), 1e-6);
  g_assert_cmpint (cross ((double[]){ 0.5, 5 }, 2).outcome, ==, CROSSOVER_ALWAYS);
  g_assert_cmpint (cross ((double[]){ 2, 5, 200 }, 3).outcome, ==, CROSSOVER_NEVER);
  g_assert_cmpint (cross ((double[]){ 0.5 }, 1).outcome, ==, CROSSOVER_UNKNOWN);
}

static void
test_row (void)
{
  g_autoptr (Results) results = results_new ();

  add (results, "serial", 2e6, 123456)->crop_width = 64;

  Measurement *gpu = add (results, "cuda:0", 2e6, 8);

  gpu->runs = 5;
  gpu->spread = 2;
  gpu->upload = 1;
  gpu->kernels = 2.5;
  gpu->download = 1.5;
  gpu->reference = g_strdup ("cpu");
  gpu->compared = 6e6;
  gpu->differing = 7;

  g_autoptr (Table) table = table_of_devices (results);
  g_autofree char *row = g_strjoinv ("|", table->rows->pdata[2]);
  g_autofree char *trouble = caveats_trouble (results, gpu);

  g_assert_cmpstr (((char **) table->rows->pdata[1])[2], ==, "~123000");
  g_assert_cmpstr (row, ==,
                   "2000000x1|cuda:0|8.00|25%|5|250|~15400x|1.00|2.50|1.50|3.00|DIFFERS from cpu");
  g_assert_cmpstr (trouble, ==, "cuda:0 at 2000000x1 differs from cpu in 7 of 6000000 values.");
  gpu->kernels = 7;
  g_assert_cmpfloat (measurement_host_time (gpu), ==, 0);
}

static double
random_time (GRand *rand)
{
  return pow (10, g_rand_double_range (rand, -15, 15));
}

/* A dialog draws whatever has arrived so far, at whatever size it has been given. */
static void
test_any_plot (void)
{
  static const char *const devices[] = { "serial", "cpu", "cuda:0", "opencl:1" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 50, 50);

  for (int round = 0; round < 30; round++)
    {
      g_autoptr (Results) results = results_new ();

      for (int i = 0; i < 6; i++)
        {
          Painter painter = { cairo_create (surface) };
          gboolean timed = g_rand_int_range (rand, 0, 4) > 0;
          Measurement *result = add (results, devices[g_rand_int_range (rand, 0, 4)],
                                     round % 3 == 0 ? 1000 : g_rand_int_range (rand, 1, G_MAXINT),
                                     timed ? random_time (rand) : -1);

          result->problem = timed ? NULL : g_strdup ("no");
          result->block = round % 3 == 2 ? g_rand_int_range (rand, 1, 4) : -1;
          if (timed && measurement_is (result, KIND_GPU))
            result->upload = result->kernels = result->download = i % 2 * random_time (rand);
          plot_draw (
              &painter, results,
              (Box){ 0, 0, g_rand_int_range (rand, 1, 900), g_rand_int_range (rand, 1, 600) });
          g_assert_cmpint (cairo_status (painter.cr), ==, CAIRO_STATUS_SUCCESS);
          cairo_destroy (painter.cr);
        }
    }
  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/series/the-slope-fits-the-measured-sizes", test_slope);
  g_test_add_func ("/series/the-gpu-overtakes-where-it-stays-ahead", test_crossover);
  g_test_add_func ("/table/a-row-holds-the-figures-of-its-times", test_row);
  g_test_add_func ("/plot/any-results-can-be-drawn-at-any-size", test_any_plot);
  return g_test_run ();
}
