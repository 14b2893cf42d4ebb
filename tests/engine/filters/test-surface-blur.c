/* Pictures that are hard for a histogram of whole levels. test-accuracy.c has the random ones. */
#include "formulas.h"
#include "selftest/differential.h"

/* In levels, on encoded samples. */
static double
largest_error (const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (Picture) in = picture_from_image (image);
  g_autoptr (Picture) expected = formula_surface_blur (in, recipe);
  g_autoptr (Picture) found = picture_render ("cpu", recipe, image);
  double worst = 0;

  for (int i = 0; i < 4 * image->shape.width * image->shape.height; i++)
    {
      g_assert_false (isnan (found->samples[i]));
      worst = MAX (worst, 255 * fabs (expected->samples[i] - found->samples[i]));
    }
  return worst;
}

/* Each lone speck differs from its faintly grainy field by about 37.5 levels, where the default
 * triangle ends. A small error in the field's weight there moves the speck far. */
static double
specks_at_the_limit (int x, int y, int channel)
{
  double field = 100.3 + (x * 7 + y * 13) % 5 * 0.1 * channel;
  int pair = x / 40;
  double apart = (35 + pair * 0.125) * (x % 40 < 20 ? -1 : 1);

  return (field + (x % 20 == 10 && y == 10 ? apart : 0)) / 255;
}

static void
test_specks_at_the_limit (void)
{
  for (int sample = LS_U16; sample <= LS_FLOAT; sample++)
    {
      g_autoptr (LinseedImage) image =
          image_from_function ((LsShape){ { sample, 3 }, 1600, 21 }, specks_at_the_limit);

      g_assert_cmpfloat (largest_error ("surface-blur --radius 9", image), <=, 1);
    }
}

static double
ramps (int x, int y, int channel)
{
  return (20000 + x * (int[]){ 1, 7, 40 }[channel]) / 65535.0;
}

static void
test_ramp_does_not_band (void)
{
  static const char *const recipes[] = { "surface-blur --radius 3", "surface-blur --radius 8",
                                         "surface-blur --radius 60 --threshold 40" };
  g_autoptr (LinseedImage) image = image_from_function ((LsShape){ { LS_U16, 3 }, 1000, 1 }, ramps);

  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    g_assert_cmpfloat (largest_error (recipes[i], image) * 257, <=, 1.5);
}

/* Grain on stripes from far below black to far above white, with ends at those of the bins. */
static double
beyond_the_range (int x, int y, int channel)
{
  static const double stripes[] = { -500, -0.3, -0.125, 0, 1, 1.75, 1.87, 2, 4, 300 };

  return stripes[x / 8] + (x * x * 5 + y * 11 + channel) % 23 / 255.0;
}

static void
test_floats_beyond_the_range (void)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 3 }, 80, 12 }, beyond_the_range);

  g_assert_cmpfloat (largest_error ("surface-blur --radius 2", image), <=, 0.05);
  g_assert_cmpfloat (largest_error ("surface-blur --radius 8", image), <=, 0.5);
}

static double
hidden_highlight (int x, int y, int channel)
{
  return x == 5 ? (channel == 0 ? 3 : 0) : (channel == 0 ? 1.8 : 1);
}

/* It has no votes to mark it as beyond the bins. */
static void
test_hidden_highlight (void)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 2 }, 10, 1 }, hidden_highlight);

  g_assert_cmpfloat (largest_error ("surface-blur --radius 8", image), <=, 0.05);
}

static double
white (int x, int y, int channel)
{
  return 1;
}

static double
gray (int x, int y, int channel)
{
  return 0.3217;
}

/* White makes the largest sums, and the radii are the last before the votes are halved. */
static void
test_flat_stays_flat (void)
{
  static const int radii[] = { 1, 10, 44, 90, 127 };

  for (guint i = 0; i < LS_N_FORMATS * G_N_ELEMENTS (radii) * 2; i++)
    {
      g_autofree char *text = g_strdup_printf ("surface-blur --radius %d --threshold %d",
                                               radii[i / LS_N_FORMATS / 2], i % 5 == 0 ? 1 : 15);
      g_autoptr (LinseedImage) image = image_from_function ((LsShape){ ls_format_at (i), 3, 2 },
                                                            i / LS_N_FORMATS % 2 ? white : gray);
      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) after = picture_run ("cpu", text, image);

      g_assert_cmpmem (before->samples, 24 * sizeof (double), after->samples, 24 * sizeof (double));
    }
}

/* "serial" is too slow to compare with on whole tiles, but a crop equals that crop of the whole. */
static void
test_whole_tiles (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 6; i++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (
          i < 3 ? "surface-blur --radius 9" : "surface-blur --radius 40", NULL);
      g_autoptr (LinseedImage) image =
          linseed_image_new_generated (600, 280, 1, i % 3, LINSEED_LIGHT_ENCODED, NULL);
      g_autoptr (Picture) whole = picture_render ("cpu", recipe, image);
      g_autoptr (LinseedEngine) serial = linseed_engine_new ("serial", NULL);
      g_autoptr (LinseedJob) job = linseed_job_new (serial, recipe, image, NULL);
      g_autoptr (LinseedImage) row = ls_image_new_blank (600, 1, 1, i % 3, FALSE, NULL);
      int y = g_rand_int_range (rand, 100, 280);

      g_assert_true (linseed_job_render (job, 0, y, 600, 1, row->owned, row->stride, NULL));

      g_autoptr (Picture) crop = picture_from_image (row);

      g_assert_cmpmem (crop->samples, 2400 * sizeof (double), picture_at (whole, 0, y),
                       2400 * sizeof (double));
    }
}

static void
assert_same_as_serial (int radius, int threshold, LinseedImage *image)
{
  g_autofree char *text =
      g_strdup_printf ("surface-blur --radius %d --threshold %d", radius, threshold);
  g_autoptr (Picture) expected = picture_run ("serial", text, image);
  g_autoptr (Picture) found = picture_run ("cpu", text, image);
  gsize size = sizeof (double) * 4 * image->shape.width * image->shape.height;

  g_assert_cmpmem (found->samples, size, expected->samples, size);
}

/* The processor counts opaque bytes in 16 bits. These settings lie either side of its limits. */
static void
test_opaque_bytes (void)
{
  static const int radii[] = { 4, 5, 7, 90, 91, 127 }, thresholds[] = { 1, 2, 15, 102, 103 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < G_N_ELEMENTS (radii) * G_N_ELEMENTS (thresholds); i++)
    {
      int radius = radii[i % G_N_ELEMENTS (radii)],
          threshold = thresholds[i / G_N_ELEMENTS (radii)];
      int side = radius < 10 ? 120 : 20, spread = MIN (1 + 2 * threshold, 256);
      int darkest = g_rand_int_range (rand, 0, 257 - spread);
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (side, side, 1, LINSEED_SAMPLE_U8, FALSE, NULL);

      for (gsize at = 0; at < side * image->stride; at++)
        ((guint8 *) image->owned)[at] =
            darkest + (g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, 0, spread));
      assert_same_as_serial (radius, threshold, image);
    }
}

/* Stripes of black and two other levels, whose mean around black ends in exactly a half. In a wide
 * window floats miss that either way, and whole numbers must follow them. */
static void
test_halves (void)
{
  g_autoptr (LinseedImage) image = ls_image_new_blank (210, 1, 1, LINSEED_SAMPLE_U8, FALSE, NULL);
  int halves = 0;

  for (int threshold = 10; threshold <= 20; threshold++)
    for (int base = 5 * threshold, a = 1; 2 * a < base; a++)
      for (int b = a + 1; 2 * b < base; b++)
        {
          int total = 3 * base - 2 * (a + b), moment = (base - 2 * a) * a + (base - 2 * b) * b;

          if (2 * moment % (2 * total) != total)
            continue;
          for (int x = 0; x < 210; x++)
            ((guint8 *) image->owned)[x] = (int[]){ 0, a, b }[x % 3];
          assert_same_as_serial (100, threshold, image);
          halves++;
        }
  g_assert_cmpint (halves, >, 10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/surface-blur/is-close-where-the-triangle-ends", test_specks_at_the_limit);
  g_test_add_func ("/surface-blur/a-16-bit-ramp-does-not-band", test_ramp_does_not_band);
  g_test_add_func ("/surface-blur/blurs-floats-beyond-the-range", test_floats_beyond_the_range);
  g_test_add_func ("/surface-blur/a-hidden-highlight-keeps-its-value", test_hidden_highlight);
  g_test_add_func ("/surface-blur/flat-stays-flat", test_flat_stays_flat);
  g_test_add_func ("/surface-blur/whole-tiles-have-the-bytes-of-serial", test_whole_tiles);
  g_test_add_func ("/surface-blur/opaque-bytes-are-those-of-serial", test_opaque_bytes);
  g_test_add_func ("/surface-blur/halves-round-as-on-serial", test_halves);
  return g_test_run ();
}
