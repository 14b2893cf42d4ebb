/* The box blur where its sums are fullest, its strips are used, or its floats fit no limbs. */
#include "devices/processor.h"
#include "formulas.h"
#include "pixel.h"
#include "trial.h"

static LinseedRecipe *
box (int radius, gboolean encoded)
{
  g_autofree char *text =
      g_strdup_printf ("box-blur --radius %d --light %s", radius, encoded ? "encoded" : "linear");

  return linseed_recipe_parse (text, NULL);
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
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (1, 1, format.channels, format.sample, format.linear, NULL);
      LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);
      LsPixel pixel = { 0 };

      for (int c = 0; c < format.channels; c++)
        pixel.c[c] = ls_value_sample (
            shades[i / LS_N_FORMATS][c == ls_colours (format)] * ls_full (format), format);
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

static void
assert_same_however_cut (GRand *rand, const LinseedRecipe *recipe, LinseedImage *image)
{
  g_autoptr (LinseedEngine) cpu = linseed_engine_new ("cpu", NULL);
  g_autoptr (GError) error = NULL;

  for (LsIsa isa = 0; isa <= ls_best_isa (); isa++)
    {
      ls_trial_run (rand, cpu, isa, recipe, image, &error);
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
test_bytes (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int i = 0; i < 4 * 22; i++)
    {
      int channels = i % 4 + 1, width = g_rand_int_range (rand, 1, 1200);
      g_autoptr (LinseedRecipe) recipe = box (i / 4 + 1, TRUE);
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (width, 20, channels, LINSEED_SAMPLE_U8, 0, NULL);
      int darkest = g_rand_boolean (rand) ? 0 : 253;

      for (int at = 0; at < 20 * width * channels; at++)
        ((guint8 *) image->owned)[at] = at % channels == ls_colours (image->shape.format)
                                            ? 255
                                            : g_rand_int_range (rand, darkest, 256);
      assert_follows_formula (recipe, image, 0.5 / 255);
      assert_same_however_cut (rand, recipe, image);
    }
}

/* Every mean of a checkerboard is as near to a tie as a mean can be. With a hole, tiles that are
 * opaque lie beside it. */
static void
test_checkerboards (void)
{
  static const int radii[] = { 2, 6, 20, 21, 40, 70 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (guint i = 0; i < 4 * G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (LinseedRecipe) recipe = box (radii[i / 4], TRUE);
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
test_odd_floats (void)
{
  static const float odd[] = { NAN, INFINITY, -INFINITY, 3e38f, 1e12f, 131072, 131071, -40000 };
  static const int radii[] = { 2, 9, 100 };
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
  g_test_add_func ("/box-blur/strips-change-nothing", test_strips);
  g_test_add_func ("/box-blur/opaque-bytes-are-rounded-exactly", test_bytes);
  g_test_add_func ("/box-blur/opaque-tiles-match-the-others", test_checkerboards);
  g_test_add_func ("/box-blur/odd-floats-leave-no-trace-outside-their-windows", test_odd_floats);
  return g_test_run ();
}
