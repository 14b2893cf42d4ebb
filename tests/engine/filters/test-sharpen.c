/* What the manual promises of sharpen. test-accuracy.c has the random pictures. */
#include "formulas.h"
#include "selftest/differential.h"

static void
assert_same (const Picture *a, const Picture *b)
{
  gsize size = sizeof (double) * 4 * a->shape.width * a->shape.height;

  g_assert_cmpmem (a->samples, size, b->samples, size);
}

static void
assert_unchanged (const char *recipe, LinseedImage *image)
{
  g_autoptr (Picture) before = picture_from_image (image);
  g_autoptr (Picture) after = picture_run ("cpu", recipe, image);

  assert_same (before, after);
}

static double
flat (int x, int y, int channel)
{
  return 0.23 + 0.19 * channel;
}

static void
test_flat_stays_flat (void)
{
  for (guint i = 0; i < LS_N_FORMATS; i++)
    {
      g_autoptr (LinseedImage) image =
          image_from_function ((LsShape){ ls_format_at (i), 9, 3 }, flat);

      assert_unchanged ("sharpen --amount 10", image);
      assert_unchanged ("sharpen --sigma 100 --amount 10", image);
    }
}

static void
test_nothing_to_add (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < LS_N_FORMATS; i++)
    {
      g_autoptr (LinseedImage) image = ls_random_image (rand, (LsShape){ ls_format_at (i), 31, 9 });

      assert_unchanged ("sharpen --sigma 0", image);
      assert_unchanged ("sharpen --amount 0", image);
      if (image->shape.format.sample != LS_FLOAT)
        assert_unchanged ("sharpen --threshold 255 --amount 10", image);
    }
}

/* A faint gray square on transparent white. */
static double
cut_out (int x, int y, int channel)
{
  gboolean inside = ABS (x - 10) < 2 && ABS (y - 10) < 2;

  return channel == 3 ? inside * 2 / 255.0 : inside ? 0.4 : 1;
}

static void
test_cut_out_gets_no_halo (void)
{
  for (int sample = LS_U8; sample <= LS_FLOAT; sample++)
    {
      g_autoptr (LinseedImage) image =
          image_from_function ((LsShape){ { sample, 4 }, 21, 21 }, cut_out);
      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) after = picture_run ("cpu", "sharpen --sigma 4 --amount 5", image);

      for (int x = 9; x <= 11; x++)
        g_assert_cmpmem (picture_at (before, x, 9), 4 * sizeof (double), picture_at (after, x, 9),
                         4 * sizeof (double));
    }
}

static double
wide_step (int x, int y, int channel)
{
  return x < 10 ? -500 : 4;
}

/* A Gaussian of sigma 1 has 0.3005 of its weight on each side of its centre. */
static void
test_floats_overshoot (void)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 1 }, 20, 1 }, wide_step);
  g_autoptr (Picture) after = picture_run ("cpu", "sharpen --amount 1", image);

  g_assert_cmpfloat (*picture_at (after, 0, 0), ==, -500);
  g_assert_cmpfloat_with_epsilon (*picture_at (after, 9, 0), -500 - 504 * 0.3005, 0.05);
  g_assert_cmpfloat_with_epsilon (*picture_at (after, 10, 0), 4 + 504 * 0.3005, 0.05);
  g_assert_cmpfloat (*picture_at (after, 19, 0), ==, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sharpen/flat-stays-flat", test_flat_stays_flat);
  g_test_add_func ("/sharpen/with-nothing-to-add-copies-every-byte", test_nothing_to_add);
  g_test_add_func ("/sharpen/a-cut-out-gets-no-halo", test_cut_out_gets_no_halo);
  g_test_add_func ("/sharpen/floats-overshoot-the-range", test_floats_overshoot);
  return g_test_run ();
}
