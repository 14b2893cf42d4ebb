/* What the manual promises of each filter, on cases made for it. */
#include "filters/formulas.h"
#include "oil-paint/formulas.h"
#include "selftest/differential.h"
#include "sobel/formulas.h"

static const char *const blurs[] = {
  "gaussian-blur",
  "gaussian-blur --light encoded",
  "gaussian-blur --sigma 3.9 --light encoded",
  "gaussian-blur --sigma 9 --sigma-y 0.7",
  "box-blur",
  "box-blur --radius 9 --light encoded",
  "gaussian-blur --sigma 300",
};

static LinseedImage *
new_image (LsFormat format, int width, int height)
{
  return ls_image_new_blank (width, height, format.channels, format.sample, format.linear, NULL);
}

/* Takes shares of the full range. */
static void
fill (LinseedImage *image, LsRect rect, float color, float alpha)
{
  LsShape shape = image->shape;
  LsPlane plane = ls_whole_plane (shape, image->owned, image->stride);
  LsPixel pixel = { 0 };

  for (int c = 0; c < shape.format.channels; c++)
    pixel.c[c] = ls_value_sample (
        (c < ls_colors (shape.format) ? color : alpha) * ls_full (shape.format), shape.format);
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      ls_store_pixel (&plane, x, y, pixel);
}

static Picture *
render (const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  return picture_render ("cpu", recipe, image);
}

static void
assert_unchanged (const char *recipe, LinseedImage *image, double tolerance)
{
  g_autoptr (Picture) before = picture_from_image (image);
  g_autoptr (Picture) after = render (recipe, image);

  for (int i = 0; i < 4 * image->shape.width * image->shape.height; i++)
    if (!(fabs (before->samples[i] - after->samples[i]) <= tolerance))
      g_error ("%s turns %.9g into %.9g", recipe, before->samples[i], after->samples[i]);
}

static void
test_flat_stays_flat (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (guint i = 0; i < 256 * LS_N_FORMATS; i++)
    {
      LsFormat format = ls_format_at (i);
      guint level = i / LS_N_FORMATS;
      g_autoptr (LinseedImage) image = new_image (format, 3, 2);
      float alpha = level % 2 == 0 ? 1
                                   : powf (ls_full (format) == 255 ? 255 : 65535,
                                           (float) -g_rand_double (rand));

      fill (image, (LsRect){ 0, 0, 3, 2 },
            ls_clip (((float) level + (float) g_rand_double_range (rand, -0.4, 0.4)) / 255, 1),
            alpha);
      assert_unchanged ("oil-paint --radius 3", image, 0);
      assert_unchanged (level % 16 < 2 ? "oilify --radius 100 --exponent 20" : "oilify", image, 0);
      for (guint k = 0; k < G_N_ELEMENTS (blurs); k++)
        {
          gboolean converted = (strstr (blurs[k], "encoded") == NULL) != format.linear;

          assert_unchanged (blurs[k], image,
                            format.sample == LS_FLOAT && (converted || alpha < 1) ? 1e-6 : 0);
        }
    }
}

/* What fixed point cuts off depends on both the level and the weights. */
static void
test_every_level_stays_at_every_size (void)
{
  g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_U8, 3, 0 }, 1, 1);

  for (int hundredths = 1; hundredths <= 400; hundredths += g_test_thorough () ? 1 : 7)
    for (int level = 0; level < 256; level += 3)
      {
        g_autofree char *recipe = g_strdup_printf ("gaussian-blur --sigma %de-2", hundredths);

        for (int c = 0; c < 3; c++)
          ((guint8 *) image->owned)[c] = level + c;
        assert_unchanged (recipe, image, 0);
      }
}

/* A blur of rows leaves columns of one shade alone, which tries every 16-bit sample at once. */
static void
test_every_sample_survives_the_curve (void)
{
  for (int linear = 0; linear < 2; linear++)
    {
      g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_U16, 1, linear }, 1, 65536);

      for (int y = 0; y < 65536; y++)
        ((guint16 *) image->owned)[y] = y;
      assert_unchanged (linear ? "gaussian-blur --sigma 30 --sigma-y 0 --light encoded"
                               : "gaussian-blur --sigma 30 --sigma-y 0",
                        image, 0);
    }
}

/* A gain would magnify a brightness that is rounded the wrong way. Floats are as near to a half as
 * they can be. */
static void
test_exact_brightness (void)
{
  for (int i = 0; i < 4 * 65535; i++)
    {
      static const LsFormat formats[] = {
        { LS_U8, 1, TRUE }, { LS_U16, 1, TRUE }, { LS_FLOAT, 1, TRUE }, { LS_FLOAT, 1, FALSE }
      };
      LsFormat format = formats[i % 4];
      int step = i / 4 % (format.sample == LS_U8 ? 256 : 65536);
      double half = (step + 0.5) / 65535;
      int sample = format.sample == LS_FLOAT
                       ? ls_bits ((float) (format.linear ? srgb_decode (half) : half))
                       : step;
      double value = (double) ls_sample_value (sample, format) / ls_full (format);
      double encoded = 65535 * (format.linear ? srgb_encode (value) : value);
      LsValues found = ls_to_working ((LsPixel){ { sample } }, format,
                                      (LsWorking){ .gray = TRUE, .exact = TRUE });

      g_assert_cmpfloat (fabs (found.c[0] - encoded), <=, 0.5 + 1e-9);
    }
}

static void
test_size_zero_copies (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (guint i = 0; i < 4 * LS_N_FORMATS; i++)
    {
      g_autoptr (LinseedImage) image = ls_random_image (rand, (LsShape){ ls_format_at (i), 31, 9 });

      assert_unchanged ("gaussian-blur --sigma 0", image, 0);
      assert_unchanged ("box-blur --radius 0", image, 0);
      assert_unchanged ("noise --amount 0", image, 0);
    }
}

static void
test_cut_out_keeps_its_color (void)
{
  for (guint i = 1; i < LS_N_FORMATS; i += 2)
    for (guint k = 0; k < G_N_ELEMENTS (blurs) - 1; k++)
      {
        LsFormat format = ls_format_at (i);
        g_autoptr (LinseedImage) image = new_image (format, 120, 40);

        fill (image, (LsRect){ 0, 0, 120, 40 }, 1, 0);
        fill (image, (LsRect){ 50, 15, 20, 10 }, 0.02f + 0.18f * (float) k, 1);

        g_autoptr (Picture) before = picture_from_image (image);
        g_autoptr (Picture) after = render (blurs[k], image);

        g_assert_cmpfloat (picture_at (after, 49, 20)[format.channels - 1], >, 0);
        for (int at = 0; at < 4 * 120 * 40; at += 4)
          g_assert_cmpfloat_with_epsilon (
              after->samples[at],
              after->samples[at + format.channels - 1] > 0 ? *picture_at (before, 60, 20) : 0,
              2e-6);
      }
}

static void
test_hidden_color_has_no_effect (void)
{
  static const char *const recipes[] = { "oil-paint --radius 4",
                                         "gaussian-blur",
                                         "gaussian-blur --sigma 8",
                                         "sobel",
                                         "sobel --gray --smooth 2",
                                         "oilify",
                                         "brush-strokes",
                                         "brush-strokes --size 9",
                                         "box-blur",
                                         "median",
                                         "median --radius 6",
                                         "surface-blur --radius 2",
                                         "surface-blur --radius 8",
                                         "sharpen",
                                         "noise" };

  for (guint i = 1; i < LS_N_FORMATS; i += 2)
    for (guint k = 0; k < G_N_ELEMENTS (recipes); k++)
      {
        LsFormat format = ls_format_at (i);
        g_autoptr (LinseedImage) image = linseed_image_new_generated (
            40, 30, format.channels, format.sample, format.linear, NULL);

        fill (image, (LsRect){ 10, 10, 20, 10 }, 0, 0);

        g_autoptr (Picture) over_black = render (recipes[k], image);

        fill (image, (LsRect){ 10, 10, 20, 10 }, format.sample == LS_FLOAT ? NAN : 1, 0);

        g_autoptr (Picture) over_other = render (recipes[k], image);

        for (int at = 0; at < 4 * 40 * 30; at += 4)
          if (over_black->samples[at + format.channels - 1] > 0)
            g_assert_cmpmem (over_black->samples + at, 4 * sizeof (double),
                             over_other->samples + at, 4 * sizeof (double));
      }
}

static void
test_floats_beyond_white_pass (void)
{
  static const float values[] = { -3, -0.001f, 1.5f, 2, 37, 4096, 1e6f, 1e12f };
  static const char *const keepers[G_N_ELEMENTS (blurs)] = {
    "oil-paint", "oilify", "oilify --radius 100", "pixel-sort", "median", "surface-blur --radius 8",
    "sharpen"
  };

  for (guint i = 0; i < G_N_ELEMENTS (values) * 2; i++)
    for (guint k = 0; k < G_N_ELEMENTS (blurs); k++)
      {
        g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_FLOAT, 3, i % 2 }, 20, 3);

        fill (image, (LsRect){ 0, 0, 20, 3 }, values[i / 2], 1);
        assert_unchanged (blurs[k], image, 2e-6 * fabsf (values[i / 2]));
        assert_unchanged (keepers[k], image, 0);
      }
}

static double
step_to_four (int x, int y, int channel)
{
  return x < 5 ? 0 : 4;
}

/* An edge is as bright as its gradient, up to the brightest sample beside it. */
static void
test_sobel_beyond_white (void)
{
  for (int linear = 0; linear < 2; linear++)
    {
      g_autoptr (LinseedImage) image =
          image_from_function ((LsShape){ { LS_FLOAT, 1, linear }, 10, 3 }, step_to_four);
      g_autoptr (Picture) full = render ("sobel", image);
      g_autoptr (Picture) faint =
          render (linear ? "sobel --gain 0.125 --light linear" : "sobel --gain 0.125", image);

      g_assert_cmpfloat_with_epsilon (*picture_at (full, 4, 1), 4, 1e-5);
      g_assert_cmpfloat_with_epsilon (*picture_at (faint, 4, 1), 2, 1e-5);
    }
}

static double
step_from_far_below (int x, int y, int channel)
{
  return x < 5 ? -500 : 4;
}

static void
test_noise_beyond_the_range (void)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 3 }, 10, 3 }, step_from_far_below);

  assert_unchanged ("noise --amount 0.1 --distribution uniform", image, 0.1001);
}

static void
test_nan_stays_within_reach (void)
{
  static const char *const recipes[] = { "oil-paint --radius 5",
                                         "gaussian-blur",
                                         "gaussian-blur --sigma 5",
                                         "sobel --smooth 1",
                                         "oilify",
                                         "box-blur --radius 35",
                                         "median",
                                         "median --radius 6",
                                         "surface-blur --radius 2",
                                         "surface-blur --radius 8",
                                         "sharpen",
                                         "noise" };
  g_autoptr (LinseedImage) image =
      linseed_image_new_generated (150, 150, 3, LINSEED_SAMPLE_FLOAT, TRUE, NULL);

  for (guint k = 0; k < G_N_ELEMENTS (recipes) * 2; k++)
    {
      fill (image, (LsRect){ 40, 40, 1, 1 }, 0, 1);

      g_autoptr (Picture) clean = render (recipes[k / 2], image);

      fill (image, (LsRect){ 40, 40, 1, 1 }, k % 2 ? NAN : INFINITY, 1);

      g_autoptr (Picture) spoilt = render (recipes[k / 2], image);

      for (int y = 0; y < 150; y++)
        for (int x = 0; x < 150; x++)
          if (ABS (x - 40) > 35 || ABS (y - 40) > 35)
            g_assert_cmpfloat (*picture_at (clean, x, y), ==, *picture_at (spoilt, x, y));
    }
}

static void
test_ramp_does_not_band (void)
{
  g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_U16, 1, 0 }, 4000, 1);

  for (int x = 0; x < 4000; x++)
    ((guint16 *) image->owned)[x] = 20000 + x;
  for (guint k = 0; k < G_N_ELEMENTS (blurs) - 1; k++)
    {
      g_autoptr (Picture) after = render (blurs[k], image);

      for (int x = 100; x < 3900; x++)
        g_assert_cmpfloat_with_epsilon (*picture_at (after, x, 0) * 65535, 20000 + x, 1.01);
    }
}

static void
test_ties_go_to_the_darker_bin (void)
{
  g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_U8, 1, 0 }, 3, 1);

  memcpy (image->owned, (guint8[]){ 250, 130, 10 }, 3);

  g_autoptr (Picture) after = render ("oil-paint --radius 1", image);

  g_assert_cmpfloat (*picture_at (after, 1, 0), ==, 10 / 255.0);
}

/* The largest window, full of the largest samples, with one pixel that forces weighted votes. */
static void
test_largest_sums_fit (void)
{
  static const char *const recipes[] = { "oil-paint --radius 127",
                                         "oil-paint --radius 44",
                                         "oil-paint --radius 45",
                                         "oil-paint --radius 63",
                                         "oil-paint --radius 64",
                                         "oil-paint --radius 22 --levels 256",
                                         "oil-paint --radius 23 --levels 256" };

  for (guint i = 0; i < LS_N_FORMATS / 2; i++)
    for (guint k = 0; k < G_N_ELEMENTS (recipes); k++)
      {
        g_autoptr (LinseedImage) image = new_image (ls_format_at (i), 9, 9);

        fill (image, (LsRect){ 0, 0, 9, 9 }, 1, 1);
        fill (image, (LsRect){ 4, 4, 1, 1 }, 1, 0.5f);
        assert_unchanged (recipes[k], image, 0);
      }
}

/* Modest floats are summed in fewer words, so the sums must also fit on both sides of that limit.
 */
static void
test_bright_floats_fit (void)
{
  for (int step = -100; step <= 100; step++)
    for (int channels = 1; channels <= 2; channels++)
      {
        g_autoptr (LinseedImage) image = new_image ((LsFormat){ LS_FLOAT, channels, 1 }, 9, 9);

        fill (image, (LsRect){ 0, 0, 9, 9 }, copysignf (exp2f (fabsf (step * 0.2f)), (float) step),
              1);
        if (channels == 2)
          ((float *) image->owned)[1] = 0.5f;
        assert_unchanged ("oil-paint --radius 8", image, 0);
      }
}

static void
test_bins_do_not_depend_on_precision (void)
{
  for (int sample = 0; sample < 65536; sample++)
    for (int linear = 0; linear < 2; linear++)
      {
        double encoded = linear ? srgb_encode (sample / 65535.0) : sample / 65535.0;
        int bin = ls_oil_bin ((LsPixel){ { sample } }, (LsFormat){ LS_U16, 1, linear }, 256);

        if (bin != (int) floor (encoded * 255 + 0.5))
          g_test_fail_printf ("sample %d, linear %d, falls in bin %d", sample, linear, bin);
      }
}

/* A float's root is too high for about one pair in 600, and too low for one in two million. */
static void
test_roots_are_rounded_exactly (void)
{
  static const int pairs[][2] = { { 48615, 18124 }, { 16365, 46415 }, { 0, 0 }, { 65535, 0 } };

  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    g_assert_cmpfloat (ls_sobel_whole_length ((float) pairs[i][0], (float) -pairs[i][1]), ==,
                       round (hypot (pairs[i][0], pairs[i][1])));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filters/flat-stays-flat", test_flat_stays_flat);
  g_test_add_func ("/filters/colour-under-alpha-0-has-no-effect", test_hidden_color_has_no_effect);
  g_test_add_func ("/filters/floats-beyond-white-pass-through", test_floats_beyond_white_pass);
  g_test_add_func ("/sobel/bright-floats-have-bright-edges", test_sobel_beyond_white);
  g_test_add_func ("/noise/clips-no-float", test_noise_beyond_the_range);
  g_test_add_func ("/filters/a-nan-spoils-only-what-it-reaches", test_nan_stays_within_reach);
  g_test_add_func ("/gaussian-blur/every-16-bit-sample-survives-the-curve",
                   test_every_sample_survives_the_curve);
  g_test_add_func ("/gaussian-blur/every-level-stays-at-every-size",
                   test_every_level_stays_at_every_size);
  g_test_add_func ("/gaussian-blur/size-0-copies-every-byte", test_size_zero_copies);
  g_test_add_func ("/gaussian-blur/a-cut-out-keeps-its-colour", test_cut_out_keeps_its_color);
  g_test_add_func ("/gaussian-blur/a-16-bit-ramp-does-not-band", test_ramp_does_not_band);
  g_test_add_func ("/oil-paint/ties-go-to-the-darker-bin", test_ties_go_to_the_darker_bin);
  g_test_add_func ("/oil-paint/the-largest-sums-fit", test_largest_sums_fit);
  g_test_add_func ("/oil-paint/bright-floats-fit", test_bright_floats_fit);
  g_test_add_func ("/oil-paint/bins-do-not-depend-on-precision",
                   test_bins_do_not_depend_on_precision);
  g_test_add_func ("/sobel/16-bit-roots-are-rounded-exactly", test_roots_are_rounded_exactly);
  g_test_add_func ("/sobel/brightness-is-rounded-exactly", test_exact_brightness);
  return g_test_run ();
}
