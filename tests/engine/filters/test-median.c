/* Each result is checked against the definition, which needs no sorting: less than half of the
 * window's alpha lies below it, and at least half lies at or below it. */
#include "formulas.h"
#include "selftest/differential.h"

static void
assert_median_at (const Picture *in, const Picture *out, int x, int y, int radius)
{
  LsFormat format = in->shape.format;
  const double *found = picture_at (out, x, y), *own = picture_at (in, x, y);
  double total = 0, below[3] = { 0 }, reached[3] = { 0 };

  for (int v = y - radius; v <= y + radius; v++)
    for (int u = x - radius; u <= x + radius; u++)
      {
        const double *tap = picture_at (in, u, v);
        double votes =
            ls_has_alpha (format) ? floorf ((float) tap[format.channels - 1] * 65535 + 0.5f) : 1;

        total += votes;
        for (int c = 0; c < ls_colors (format); c++)
          {
            below[c] += tap[c] < found[c] ? votes : 0;
            reached[c] += tap[c] <= found[c] ? votes : 0;
          }
      }
  for (int c = 0; c < format.channels; c++)
    if (total == 0 || c == ls_colors (format))
      g_assert_cmpfloat (found[c], ==, own[c]);
    else if (2 * below[c] >= total || 2 * reached[c] < total)
      g_error ("radius %d: channel %d of pixel %d, %d is not the median", radius, c, x, y);
}

/* Looks at the corners, and at as many other pixels as a brief test allows. */
static void
assert_medians (const char *device, GRand *rand, LinseedImage *image, int radius)
{
  g_autofree char *recipe = g_strdup_printf ("median --radius %d", radius);
  g_autoptr (Picture) in = picture_from_image (image);
  g_autoptr (Picture) out = picture_run (device, recipe, image);
  int width = image->shape.width, height = image->shape.height;

  for (int i = 0; i < 4; i++)
    assert_median_at (in, out, i % 2 * (width - 1), i / 2 * (height - 1), radius);
  for (int i = 0; i < MIN (100000 / (radius * radius), 2 * width * height); i++)
    assert_median_at (in, out, g_rand_int_range (rand, 0, width),
                      g_rand_int_range (rand, 0, height), radius);
}

static void
test_follows_definition (gconstpointer device)
{
  static const int radii[] = { 1, 2, 3, 4, 8, 13, 127 };
  static const int sizes[][2] = { { 37, 21 }, { 1, 1 }, { 150, 1 }, { 1, 40 }, { 5, 4 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < LS_N_FORMATS * G_N_ELEMENTS (radii); i++)
    {
      const int *size = sizes[g_rand_boolean (rand) ? 0 : i % G_N_ELEMENTS (sizes)];
      g_autoptr (LinseedImage) image =
          ls_random_image (rand, (LsShape){ ls_format_at (i), size[0], size[1] });

      assert_medians (device, rand, image, radii[i / LS_N_FORMATS]);
    }
}

/* "serial" is too slow to compare with where a wide window meets several whole tiles. */
static void
test_large_pictures (void)
{
  static const int radii[] = { 2, 3, 8, 16, 17, 33, 57, 91, 127 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < 6 * G_N_ELEMENTS (radii); i++)
    {
      int radius = radii[i / 6];
      LsFormat format = { (int) i % 3, 1 + (int) i % 2 };
      g_autoptr (LinseedImage) image = ls_random_image (
          rand, (LsShape){ format, radius < 4 ? 8300 : 800, radius < 4 ? 15 : 140 + radius });

      assert_medians ("cpu", rand, image, radius);
    }
}

static double
any_magnitude (int x, int y, int channel)
{
  static const double values[] = { -INFINITY, -1e30, -500, -1e-40, 0, 1e-40, 4, 3e38, INFINITY };

  return values[(x * x + 5 * y + channel) % 9] * (1 - (x + y) % 7 / 8.0);
}

static void
test_any_float (gconstpointer device)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 3 }, 30, 20 }, any_magnitude);

  for (int radius = 1; radius <= 5; radius++)
    assert_medians (device, rand, image, radius);
}

static double
gray_with_a_nan (int x, int y, int channel)
{
  return x % 6 == 3 && y == 3 ? copysign (NAN, x - 5) : 0.5;
}

static void
test_nan_is_a_speck (gconstpointer device)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_FLOAT, 1 }, 12, 7 }, gray_with_a_nan);

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (Picture) out = picture_run (device, i ? "median --radius 5" : "median", image);

      for (int at = 0; at < 12 * 7; at++)
        g_assert_cmpfloat (out->samples[4 * at], ==, 0.5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/median/serial/follows-the-definition", "serial", test_follows_definition);
  g_test_add_data_func ("/median/serial/orders-floats-of-any-size", "serial", test_any_float);
  g_test_add_data_func ("/median/serial/removes-a-nan", "serial", test_nan_is_a_speck);
  g_test_add_data_func ("/median/cpu/follows-the-definition", "cpu", test_follows_definition);
  g_test_add_data_func ("/median/cpu/orders-floats-of-any-size", "cpu", test_any_float);
  g_test_add_data_func ("/median/cpu/removes-a-nan", "cpu", test_nan_is_a_speck);
  g_test_add_func ("/median/cpu/is-right-across-whole-tiles", test_large_pictures);
  return g_test_run ();
}
