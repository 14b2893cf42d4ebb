/* Floats that random pictures lack, on each instruction set or on LINSEED_TEST_DEVICE. */
#include "base/image.h"
#include "common/pixel.h"
#include "devices/cpu/processor.h"

static LinseedEngine *
open_subject (const char *isa)
{
  g_autoptr (GError) error = NULL;
  LinseedEngine *engine = linseed_engine_new (g_getenv ("LINSEED_TEST_DEVICE"), &error);

  g_assert_no_error (error);
  g_setenv ("LINSEED_ISA", isa, TRUE);
  return engine;
}

/* A later step may bin these values, so within 1e-5 would not do. */
static void
test_float_means (gconstpointer isa)
{
  enum
  {
    SIDE = 64
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("oil-paint --radius 1 --levels 2", NULL);
  g_autoptr (LinseedEngine) serial = linseed_engine_new ("serial", NULL);
  g_autoptr (LinseedEngine) engine = open_subject (isa);
  static float pixels[SIDE][SIDE][4], results[2][SIDE][SIDE][4];

  for (int i = 0; i < SIDE * SIDE * 4; i++)
    pixels[i / 4 / SIDE][i / 4 % SIDE][i % 4] =
        (float) (i % 4 == 3 ? g_rand_double (rand)
                            : ldexp (g_rand_double_range (rand, -1, 1), i / 4 / SIDE - 38));

  g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
      SIDE, SIDE, 4, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_LINEAR, pixels, sizeof *pixels, NULL);

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (LinseedJob) job = linseed_job_new (i == 0 ? serial : engine, recipe, image, NULL);

      g_assert_true (linseed_job_render (job, 0, 0, SIDE, SIDE, results[i], sizeof *pixels, NULL));
    }
  g_assert_cmpmem (results[0], sizeof pixels, results[1], sizeof pixels);
}

static void
test_odd_floats (gconstpointer isa)
{
  enum
  {
    SIDE = 96,
    SAMPLES = SIDE * SIDE * 4
  };
  static const char *const recipes[] = { "oil-paint --radius 2",
                                         "gaussian-blur --sigma 1",
                                         "gaussian-blur --sigma 3.5",
                                         "sobel --smooth 1",
                                         "box-blur --radius 2",
                                         "median",
                                         "median --radius 6",
                                         "surface-blur --radius 2",
                                         "surface-blur --radius 8",
                                         "sharpen",
                                         "oilify",
                                         "noise" };
  static const float odd[] = { NAN, INFINITY, -INFINITY, -2, 1e30f, 1e-40f };
  static float pixels[SAMPLES], results[2][SAMPLES];
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (LinseedEngine) serial = linseed_engine_new ("serial", NULL);
  g_autoptr (LinseedEngine) engine = open_subject (isa);
  gsize stride = sizeof pixels / SIDE;

  for (int i = 0; i < SAMPLES; i++)
    pixels[i] = i < SAMPLES / 3 && i % 503 == 0 ? odd[i / 503 % 6] : (float) g_rand_double (rand);

  g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
      SIDE, SIDE, 4, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_ENCODED, pixels, stride, NULL);

  for (guint r = 0; r < G_N_ELEMENTS (recipes); r++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (recipes[r], NULL);

      for (int i = 0; i < 2; i++)
        {
          g_autoptr (LinseedJob) job =
              linseed_job_new (i == 0 ? serial : engine, recipe, image, NULL);

          g_assert_true (linseed_job_render (job, 0, 0, SIDE, SIDE, results[i], stride, NULL));
        }
      for (int i = 0; i < SAMPLES; i++)
        g_assert_true (isnan (results[0][i])
                           ? isnan (results[1][i])
                           : ls_samples_agree (ls_bits (results[0][i]), ls_bits (results[1][i]),
                                               image->shape.format));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("LINSEED_TEST_DEVICE", "cpu", FALSE);

  const char *device = g_getenv ("LINSEED_TEST_DEVICE");
  LsIsa last = g_str_equal (device, "cpu") ? ls_best_isa () : LS_ISA_BASELINE;

  for (LsIsa isa = LS_ISA_BASELINE; isa <= last; isa++)
    {
      const char *name = g_str_equal (device, "cpu") ? ls_isa_name (isa) : device;
      g_autofree char *means =
          g_strdup_printf ("/floats/%s/oil-paint-averages-to-the-last-bit", name);
      g_autofree char *odd =
          g_strdup_printf ("/floats/%s/nans-and-infinities-spread-as-on-serial", name);

      g_test_add_data_func (means, ls_isa_name (isa), test_float_means);
      g_test_add_data_func (odd, ls_isa_name (isa), test_odd_floats);
    }
  return g_test_run ();
}
