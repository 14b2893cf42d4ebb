/* "serial" against the formulas, in every format, over seeded pictures and settings. */
#include "formulas.h"
#include "selftest/differential.h"

typedef struct
{
  const char *filter;
  Picture *(*formula) (const Picture *in, const LinseedRecipe *recipe);
  /* In levels of 1/255, on encoded values, rounding included. */
  double (*tolerance) (const LinseedRecipe *recipe, LsFormat format);
  gboolean weighed_by_alpha;
  gboolean is_slow; /* to work out, so it gets fewer cases */
} Subject;

static double
exact (const LinseedRecipe *recipe, LsFormat format)
{
  return format.sample == LS_FLOAT ? 255e-6 : 0;
}

static double
close_enough (const LinseedRecipe *recipe, LsFormat format)
{
  return format.sample == LS_U8 ? 1 : 0.5;
}

static double
sobel_tolerance (const LinseedRecipe *recipe, LsFormat format)
{
  return linseed_recipe_get_number (recipe, 0, "smooth", NULL) > 0 ? 1 + formula_sobel_gain (recipe)
                                                                   : close_enough (recipe, format);
}

static double
one_level (const LinseedRecipe *recipe, LsFormat format)
{
  return 1;
}

static double
sharpen_tolerance (const LinseedRecipe *recipe, LsFormat format)
{
  return 1 + linseed_recipe_get_number (recipe, 0, "amount", NULL);
}

static double
levels_apart (double expected, double found, LsFormat format, gboolean is_alpha)
{
  /* Eight linear bits are coarser than a level in the shadows, so they count in their own steps. */
  if (format.linear && !is_alpha && format.sample != LS_U8)
    {
      expected = srgb_encode (expected);
      found = srgb_encode (found);
    }
  return 255 * fabs (expected - found);
}

/* The largest error, in levels. Above white it is relative to the picture's brightest sample. */
static double
measure (const Subject *subject, const LinseedRecipe *recipe, LinseedImage *image)
{
  LsFormat format = image->shape.format;
  g_autoptr (Picture) in = picture_from_image (image);
  g_autoptr (Picture) expected = subject->formula (in, recipe);
  g_autoptr (Picture) found = picture_render ("serial", recipe, image);
  double worst = 0;
  double brightest = 1;

  for (int i = 0; i < 4 * image->shape.width * image->shape.height; i += 4)
    for (int c = 0; c < format.channels; c++)
      {
        gboolean is_alpha = c == ls_colors (format);
        double error =
            levels_apart (expected->samples[i + c], found->samples[i + c], format, is_alpha);

        if (subject->weighed_by_alpha && ls_has_alpha (format) && !is_alpha)
          error *= expected->samples[i + format.channels - 1];
        g_assert_false (isnan (error));
        worst = MAX (worst, error);
        brightest = MAX (brightest, in->samples[i + c]);
      }
  return worst / brightest;
}

static void
test_follows_formula (gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double worst[3] = { 0 };

  for (guint i = 0; i < (g_test_thorough () ? 300 : subject->is_slow ? 7 : 20) * LS_N_FORMATS; i++)
    {
      LsFormat format = ls_format_at (i);
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();

      ls_random_step (rand, recipe, linseed_filter_find (subject->filter), i % 7 == 0 ? 1500 : 20);

      g_autoptr (LinseedImage) image =
          ls_random_image (rand, ls_random_shape (rand, format, recipe, i % 7 == 0 ? 1000 : 6000));
      g_autofree char *text = linseed_recipe_to_string (recipe);
      double error = measure (subject, recipe, image);

      if (error > subject->tolerance (recipe, format))
        g_test_fail_printf ("case %u, %s, format %u: off by %g levels", i, text, i % LS_N_FORMATS,
                            error);
      worst[format.sample] = MAX (worst[format.sample], error);
    }
  g_test_message ("largest errors in levels: %.3f (8 bits), %.3f (16 bits), %.3f (float)", worst[0],
                  worst[1], worst[2]);
}

static const Subject oil_paint = { "oil-paint", formula_oil_paint, exact };
static const Subject gaussian_blur = { "gaussian-blur", formula_gaussian_blur, close_enough, TRUE };
static const Subject box_blur = { "box-blur", formula_box_blur, close_enough, TRUE };
static const Subject sobel = { "sobel", formula_sobel, sobel_tolerance };
static const Subject surface_blur = { "surface-blur", formula_surface_blur, one_level,
                                      .is_slow = TRUE };
static const Subject sharpen = { "sharpen", formula_sharpen, sharpen_tolerance, TRUE };

/* Within half a step of the true value is the same as rounded exactly, since no root of a whole
 * number ends in a half. Low contrast keeps the gradients from clipping. */
static void
test_sobel_is_exact (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("sobel", NULL);

  for (int sample = LS_U8; sample <= LS_U16; sample++)
    for (int channels = 1; channels <= 4; channels++)
      {
        g_autoptr (LinseedImage) image = ls_image_new_blank (150, 150, channels, sample, 0, NULL);
        int full = (int) ls_full (image->shape.format);

        for (int i = 0; i < 150 * 150 * channels; i++)
          {
            gboolean is_alpha = i % channels == ls_colors (image->shape.format);
            int value = is_alpha ? full : g_rand_int_range (rand, 0, full / 2);

            if (sample == LS_U8)
              ((guint8 *) image->owned)[i] = value;
            else
              ((guint16 *) image->owned)[i] = value;
          }
        g_assert_cmpfloat (measure (&sobel, recipe, image) / 255 * full, <, 0.5);
      }
}

/* Neighbours along a ramp differ by so little that no gain clips them. */
static void
test_gain_on_brightness (void)
{
  static const char *const recipes[] = { "sobel --gray --gain 7", "sobel --gray --gain 100",
                                         "sobel --gray --light linear --gain 0.23",
                                         "sobel --gray --light linear --gain 9" };
  g_autoptr (LinseedImage) image = ls_image_new_blank (65536, 1, 1, LINSEED_SAMPLE_U16, TRUE, NULL);

  for (int x = 0; x < 65536; x++)
    ((guint16 *) image->owned)[x] = x;
  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (recipes[i], NULL);

      g_assert_cmpfloat (measure (&sobel, recipe, image), <, 0.5);
    }
}

/* White bars on black are the hardest case for the coarse grid, above all in linear light, and most
 * of all at the smallest sigma of each grid. */
static void
test_grid_on_bars (void)
{
  static const double sigmas[] = { 2.69, 2.7, 3,    4,    4.01, 4.99, 5,
                                   5.39, 5.4, 10.2, 11.2, 11.4, 22,   44 };

  for (guint i = 0; i < G_N_ELEMENTS (sigmas) * 4; i++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("gaussian-blur", NULL);
      double sigma = sigmas[i / 4];
      int side = (int) MIN (20 * sigma, 260);
      g_autoptr (LinseedImage) image = ls_image_new_blank (side, side, 1, i % 2, 0, NULL);

      for (gsize at = 0; at < side * image->stride; at++)
        {
          int x = (int) (at % image->stride / (1 + i % 2));
          int y = (int) (at / image->stride);

          ((guint8 *) image->owned)[at] =
              x % (2 + x / 9) < 2 && y % (3 + y / 7) < 1 + y / 20 ? 255 : 0;
        }
      linseed_recipe_set_number (recipe, 0, "sigma", sigma, LINSEED_UNIT_PIXELS, NULL);
      linseed_recipe_set_number (recipe, 0, "light", i % 4 >= 2, LINSEED_UNIT_PIXELS, NULL);
      g_assert_cmpfloat (measure (&gaussian_blur, recipe, image), <=,
                         close_enough (recipe, image->shape.format));
    }
}

/* Fixed point is coarsest in dark linear light: the darkest levels, with a few white specks. */
static void
test_specks_in_the_dark (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  double worst = 0;

  for (int i = 1; i <= (g_test_thorough () ? 1000 : 50); i++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("gaussian-blur", NULL);
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (64, 64, 3 + i % 2, LINSEED_SAMPLE_U8, 0, NULL);
      int channels = image->shape.format.channels;
      int darkest = g_rand_int_range (rand, 0, 3) * g_rand_int_range (rand, 0, 8);

      for (int at = 0; at < 64 * 64 * channels; at++)
        ((guint8 *) image->owned)[at] = at % channels == 3
                                            ? (g_rand_int_range (rand, 0, 500) == 0 ? 0 : 255)
                                        : g_rand_int_range (rand, 0, 500) == 0
                                            ? 255
                                            : darkest + g_rand_int_range (rand, 0, 1 + i % 3);
      linseed_recipe_set_number (recipe, 0, "sigma", g_rand_double_range (rand, 0, 6),
                                 LINSEED_UNIT_PIXELS, NULL);
      worst = MAX (worst, measure (&gaussian_blur, recipe, image));
    }
  g_test_message ("largest error: %.3f levels", worst);
  g_assert_cmpfloat (worst, <=, 1);
}

static void
test_bright_highlights (void)
{
  g_autoptr (LinseedImage) image = ls_image_new_blank (60, 1, 1, LINSEED_SAMPLE_FLOAT, TRUE, NULL);
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("gaussian-blur --sigma 2", NULL);

  for (int x = 0; x < 60; x++)
    ((float *) image->owned)[x] = x < 30 ? 1000 : 0;

  g_autoptr (Picture) in = picture_from_image (image);
  g_autoptr (Picture) expected = formula_gaussian_blur (in, recipe);
  g_autoptr (Picture) found = picture_render ("serial", recipe, image);

  for (int x = 0; x < 60; x++)
    g_assert_cmpfloat (levels_apart (*picture_at (expected, x, 0), *picture_at (found, x, 0),
                                     image->shape.format, FALSE),
                       <, 0.5);
}

/* A pixel on the edge of a bin may fall either way and move its neighbours far, so this counts. */
static void
test_oilify_follows_formula (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  double samples = 0, far_off = 0;

  for (guint i = 0; i < 6 * LS_N_FORMATS; i++)
    {
      LsFormat format = ls_format_at (i);
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();

      ls_random_step (rand, recipe, linseed_filter_find ("oilify"), i % 7 == 0 ? 100 : 10);

      g_autoptr (LinseedImage) image =
          ls_random_image (rand, ls_random_shape (rand, format, recipe, 3000));
      g_autoptr (Picture) in = picture_from_image (image);
      g_autoptr (Picture) expected = formula_oilify (in, recipe);
      g_autoptr (Picture) found = picture_render ("serial", recipe, image);

      for (int at = 0; at < 4 * image->shape.width * image->shape.height; at += 4)
        for (int c = 0; c < format.channels; c++, samples++)
          far_off += levels_apart (expected->samples[at + c], found->samples[at + c], format,
                                   c == ls_colors (format))
                         * (ls_has_alpha (format) ? in->samples[at + format.channels - 1] : 1)
                     > 1;
    }
  g_test_message ("%g of %g samples are off by more than a level", far_off, samples);
  g_assert_cmpfloat (far_off / samples, <, 0.001);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/oil-paint/follows-the-formula", &oil_paint, test_follows_formula);
  g_test_add_data_func ("/gaussian-blur/follows-the-formula", &gaussian_blur, test_follows_formula);
  g_test_add_data_func ("/box-blur/follows-the-formula", &box_blur, test_follows_formula);
  g_test_add_data_func ("/sobel/follows-the-formula", &sobel, test_follows_formula);
  g_test_add_data_func ("/surface-blur/follows-the-formula", &surface_blur, test_follows_formula);
  g_test_add_data_func ("/sharpen/follows-the-formula", &sharpen, test_follows_formula);
  g_test_add_func ("/sobel/is-exact-for-opaque-integers", test_sobel_is_exact);
  g_test_add_func ("/sobel/gain-shows-no-rounding-of-brightness", test_gain_on_brightness);
  g_test_add_func ("/gaussian-blur/is-close-on-white-bars", test_grid_on_bars);
  g_test_add_func ("/gaussian-blur/is-close-in-the-dark", test_specks_in_the_dark);
  g_test_add_func ("/oilify/follows-the-formula", test_oilify_follows_formula);
  g_test_add_func ("/gaussian-blur/is-close-beside-a-bright-highlight", test_bright_highlights);
  return g_test_run ();
}
