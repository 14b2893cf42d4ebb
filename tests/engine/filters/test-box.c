/* The box blur where its sums are fullest, its strips are used, or its floats fit no limbs. */
#include "common/pixel.h"
#include "devices/cpu/processor.h"
#include "formulas.h"
#include "selftest/differential.h"

static LinseedRecipe *
box (int radius, gboolean encoded)
{
  g_autofree char *text =
      g_strdup_printf ("box-blur --radius %d --light %s", radius, encoded ? "encoded" : "linear");

  return linseed_recipe_parse (text, NULL);
}

static LinseedImage *
new_row (LsFormat format, int width, LsPlane *plane)
{
  LinseedImage *image =
      ls_image_new_blank (width, 1, format.channels, format.sample, format.linear, NULL);

  *plane = ls_whole_plane (image->shape, image->owned, image->stride);
  return image;
}

/* At the largest radius of each length of limb, a white window all but fills its words. */
static void
test_flat (void)
{
  static const int radii[] = { 1, 3, 7, 15, 31, 63, 127, 255, 511, 1000 };
  static const float shades[][2] = { { 1, 1 }, { 0.0039f, 0.004f }, { 0.731f, 0.3f } };

  for (guint i = 0; i < LS_N_FORMATS * G_N_ELEMENTS (shades); i++)
    {
      LsFormat format = ls_format_at (i);
      LsPlane plane;
      g_autoptr (LinseedImage) image = new_row (format, 1, &plane);
      LsPixel pixel = { 0 };

      for (int c = 0; c < format.channels; c++)
        pixel.c[c] = ls_value_sample (
            shades[i / LS_N_FORMATS][c == ls_colors (format)] * ls_full (format), format);
      ls_store_pixel (&plane, 0, 0, pixel);

      for (guint k = 0; k < 2 * G_N_ELEMENTS (radii); k++)
        {
          g_autoptr (LinseedRecipe) recipe = box (radii[k / 2], k % 2);
          g_autoptr (Picture) before = picture_from_image (image);
          g_autoptr (Picture) after = picture_render ("cpu", recipe, image);

          for (int c = 0; c < format.channels; c++)
            g_assert_cmpfloat_with_epsilon (after->samples[c], before->samples[c], 1e-6);
        }
    }
}

/* A lone limb is coarsest at the smallest radius of each length, and the darkest colours are
 * closest together. With alpha, the faintest fades to nothing. */
static void
test_dark_colors (void)
{
  static const LsFormat formats[] = { { LS_U8, 4 }, { LS_U16, 3 } };
  static const int radii[] = { 1, 2, 4, 8, 16, 32, 64, 128, 512 };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (radii); i++)
    for (int shade = 0; shade < 30; shade += 3)
      {
        LsFormat format = formats[i % 2];
        LsPlane plane;
        g_autoptr (LinseedRecipe) recipe = box (radii[i / 4], i / 2 % 2);
        g_autoptr (LinseedImage) image = new_row (format, 4, &plane);

        for (int x = 0; x < 4; x++)
          ls_store_pixel (&plane, x, 0, (LsPixel){ { shade, shade + 1, shade + 2, x < 2 } });

        g_autoptr (Picture) before = picture_from_image (image);
        g_autoptr (Picture) after = picture_render ("cpu", recipe, image);

        g_assert_cmpmem (after->samples + 4, 3 * sizeof (double), before->samples,
                         3 * sizeof (double));
      }
}

static void
test_flat_floats (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (int i = 0; i < 400; i++)
    {
      LsPlane plane;
      g_autoptr (LinseedRecipe) recipe = box (i % 10 == 0 ? 1000 : i % 25 + 1, FALSE);
      g_autoptr (LinseedImage) image = new_row ((LsFormat){ LS_FLOAT, 3, TRUE }, 1, &plane);

      for (int c = 0; c < 3; c++)
        ((float *) plane.pixels)[c] =
            (float) ldexp (g_rand_double_range (rand, -1, 1), g_rand_int_range (rand, -60, 128));

      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) after = picture_render ("cpu", recipe, image);

      g_assert_cmpmem (after->samples, 3 * sizeof (double), before->samples, 3 * sizeof (double));
    }
}

static void
assert_same_however_cut (GRand *rand, const LinseedRecipe *recipe, LinseedImage *image)
{
  g_autoptr (LinseedEngine) cpu = linseed_engine_new ("cpu", NULL);
  g_autoptr (GError) error = NULL;

  for (LsIsa isa = 0; isa <= ls_best_isa (); isa++)
    {
      ls_differential_test (rand, cpu, isa, recipe, image, &error);
      g_assert_no_error (error);
    }
}

/* Within a share of the true value, where that is above 1. */
static void
assert_follows_formula (const LinseedRecipe *recipe, LinseedImage *image, double tolerance)
{
  g_autoptr (Picture) in = picture_from_image (image);
  g_autoptr (Picture) expected = formula_box_blur (in, recipe);
  g_autoptr (Picture) found = picture_render ("cpu", recipe, image);

  for (int i = 0; i < 4 * image->shape.width * image->shape.height; i++)
    if (isfinite (expected->samples[i]))
      g_assert_cmpfloat_with_epsilon (found->samples[i], expected->samples[i],
                                      tolerance * MAX (1, fabs (expected->samples[i])));
    else
      g_assert_true (isnan (found->samples[i]));
}

static void
test_strips (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < LS_N_FORMATS; i++)
    {
      LsFormat format = ls_format_at (i);
      LsShape shape = { format, 11, g_rand_int_range (rand, 200, 1300) };
      g_autoptr (LinseedImage) image = ls_random_image (rand, shape);
      g_autoptr (LinseedRecipe) recipe = box (g_rand_int_range (rand, 90, 300), !format.linear);

      if (!ls_has_alpha (format))
        assert_follows_formula (recipe, image,
                                format.sample == LS_FLOAT ? 1e-6 : 0.7 / ls_full (format));
      assert_same_however_cut (rand, recipe, image);
    }
}

/* The processor has routines of its own for these, each up to some radius. */
static void
test_bytes (gconstpointer data)
{
  gboolean encoded = GPOINTER_TO_INT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int i = 0; i < 4 * (encoded ? 22 : 33); i++)
    {
      int channels = i % 4 + 1, width = g_rand_int_range (rand, 1, 1200);
      g_autoptr (LinseedRecipe) recipe = box (i / 4 + 1, encoded);
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (width, 20, channels, LINSEED_SAMPLE_U8, 0, NULL);
      int darkest = g_rand_boolean (rand) ? 0 : 253;

      for (int at = 0; at < 20 * width * channels; at++)
        ((guint8 *) image->owned)[at] = at % channels == ls_colors (image->shape.format)
                                            ? 255
                                            : g_rand_int_range (rand, darkest, 256);
      assert_follows_formula (recipe, image, (encoded ? 0.5 : 0.7) / 255);
      assert_same_however_cut (rand, recipe, image);
    }
}

static void
test_deep_samples (void)
{
  static const int radii[] = { 1, 4, 31, 63, 64, 95 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (radii); i++)
    {
      LsShape shape = { { LS_U16, i % 2 == 0 ? 1 : 3 }, g_rand_int_range (rand, 100, 400), 40 };
      g_autoptr (LinseedRecipe) recipe = box (radii[i / 2], TRUE);
      g_autoptr (LinseedImage) image = ls_random_image (rand, shape);

      assert_follows_formula (recipe, image, 0.52 / 65535);
      assert_same_however_cut (rand, recipe, image);
    }
}

/* Every encoded mean of a checkerboard is as near to a tie as a mean can be. With a hole, tiles
 * that are opaque lie beside it. */
static void
test_checkerboards (void)
{
  static const int radii[] = { 2, 6, 20, 21, 40, 70 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (guint i = 0; i < 6 * G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (LinseedRecipe) recipe = box (radii[i / 6], i % 6 < 4);
      g_autoptr (LinseedImage) image = ls_image_new_blank (161, 161, 4, LINSEED_SAMPLE_U8, 0, NULL);
      guint8 *samples = image->owned;
      int darker[3];

      for (int c = 0; c < 3; c++)
        darker[c] = g_rand_int_range (rand, 128, 255);
      for (int at = 0; at < 161 * 161 * 4; at++)
        samples[at] = at % 4 == 3 ? 255 : darker[at % 4] + at / 4 % 2;
      if (i % 2 == 1)
        samples[(80 * 161 + 80) * 4 + 3] = 0;
      assert_same_however_cut (rand, recipe, image);
    }
}

static void
test_outliers (void)
{
  static const float odd[] = { NAN, INFINITY, -INFINITY, 3e38f, 1e12f, 131072, 131071, -40000 };
  static const int radii[] = { 2, 16, 17, 100 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < G_N_ELEMENTS (odd) * G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (LinseedRecipe) recipe = box (radii[i % G_N_ELEMENTS (radii)], FALSE);
      g_autoptr (LinseedImage) image =
          linseed_image_new_generated (37, 250, 3, LINSEED_SAMPLE_FLOAT, TRUE, NULL);

      for (int k = 0; k < 3; k++)
        ((float *) image->owned)[g_rand_int_range (rand, 0, 37 * 100 * 3)] =
            odd[i / G_N_ELEMENTS (radii)];
      assert_follows_formula (recipe, image, 1e-5);
      assert_same_however_cut (rand, recipe, image);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/box-blur/flat-stays-flat-at-any-radius", test_flat);
  g_test_add_func ("/box-blur/dark-and-faint-colours-are-kept", test_dark_colors);
  g_test_add_func ("/box-blur/flat-floats-are-kept-to-the-bit", test_flat_floats);
  g_test_add_func ("/box-blur/strips-change-nothing", test_strips);
  g_test_add_data_func ("/box-blur/opaque-bytes-are-rounded-exactly", GINT_TO_POINTER (TRUE),
                        test_bytes);
  g_test_add_data_func ("/box-blur/opaque-bytes-in-linear-light-are-close", GINT_TO_POINTER (FALSE),
                        test_bytes);
  g_test_add_func ("/box-blur/16-bit-samples-are-rounded-to-the-nearest", test_deep_samples);
  g_test_add_func ("/box-blur/opaque-tiles-match-the-others", test_checkerboards);
  g_test_add_func ("/box-blur/outliers-leave-no-trace-outside-their-windows", test_outliers);
  return g_test_run ();
}
