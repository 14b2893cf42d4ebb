/* Linear light in a picture whose transfer curve is not sRGB's. */
#include "formulas.h"
#include "selftest/differential.h"

static double
adobe (double encoded, void *unused)
{
  return pow (encoded, 563.0 / 256);
}

static double
prophoto (double encoded, void *unused)
{
  return encoded < 1.0 / 32 ? encoded / 16 : pow (encoded, 1.8);
}

/* SMPTE ST 2084, in candelas per square metre. */
static double
pq (double encoded, void *unused)
{
  double root = pow (encoded, 1 / 78.84375);

  return 1e4 * pow (MAX (root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

static const LinseedCurveFunc curves[] = { adobe, prophoto, pq };

static Picture *
render (const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  return picture_render ("cpu", recipe, image);
}

static void
test_mean_of_light (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < 12 * G_N_ELEMENTS (curves); i++)
    {
      LinseedCurveFunc curve = curves[i / 12];
      LsFormat format = { (int) i % 2, i % 4 < 2 ? 1 : 3 };
      g_autoptr (LinseedImage) image = ls_random_image (rand, (LsShape){ format, 300, 1 });
      g_autoptr (Picture) before = picture_from_image (image);

      linseed_image_set_curve (image, curve, NULL);

      g_autoptr (Picture) after = render ("box-blur --radius 2", image);

      for (int x = 0; x < 300; x++)
        {
          double light = 0, found = *picture_at (after, x, 0), error = 0.51 / 255;

          for (int k = -2; k <= 2; k++)
            light += curve (*picture_at (before, x + k, 0), NULL) / 5;
          g_assert_cmpfloat (curve (MAX (found - error, 0), NULL), <=, light);
          g_assert_cmpfloat (curve (found + error, NULL), >=, light);
        }
    }
}

/* A blur along rows of one shade tries every sample at once. */
static void
test_every_sample_survives (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (curves); i++)
    {
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (1, 65536, 1, LINSEED_SAMPLE_U16, LINSEED_LIGHT_ENCODED, NULL);

      for (int y = 0; y < 65536; y++)
        ((guint16 *) image->owned)[y] = y;
      linseed_image_set_curve (image, curves[i], NULL);

      g_autoptr (Picture) after = render ("gaussian-blur --sigma 2 --sigma-y 0", image);

      for (int y = 0; y < 65536; y++)
        g_assert_cmpint (lround (*picture_at (after, 0, y) * 65535), ==, y);
    }
}

static void
test_floats_are_not_clipped (void)
{
  static const float values[] = { -500, -0.25f, 0, 1, 1.5f, 4000 };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
          1, 1, 1, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_ENCODED, &values[i], 4, NULL);

      linseed_image_set_curve (image, adobe, NULL);

      g_autoptr (Picture) after = render ("gaussian-blur", image);

      g_assert_cmpfloat (fabs (*after->samples - values[i]), <=, 1e-6 * fabsf (values[i]));
    }
}

static void
test_other_work_ignores_it (void)
{
  static const char *const recipes[] = { "gaussian-blur --light encoded", "gaussian-blur --sigma 0",
                                         "sobel", "oil-paint" };

  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      g_autoptr (LinseedImage) image = linseed_image_new_generated (40, 30, 3, LINSEED_SAMPLE_FLOAT,
                                                                    LINSEED_LIGHT_ENCODED, NULL);
      g_autoptr (Picture) plain = render (recipes[i], image);

      linseed_image_set_curve (image, pq, NULL);

      g_autoptr (Picture) curved = render (recipes[i], image);

      g_assert_cmpmem (plain->samples, 4 * 40 * 30 * sizeof (double), curved->samples,
                       4 * 40 * 30 * sizeof (double));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/curves/a-blur-averages-the-picture-s-own-light", test_mean_of_light);
  g_test_add_func ("/curves/every-16-bit-sample-survives", test_every_sample_survives);
  g_test_add_func ("/curves/floats-beyond-black-and-white-pass-through",
                   test_floats_are_not_clipped);
  g_test_add_func ("/curves/work-on-encoded-values-is-as-without", test_other_work_ignores_it);
  return g_test_run ();
}
