/* Floats beyond 0..1. test-accuracy.c has the random pictures. */
#include "formulas.h"

/* Textured stripes from far below black to far above white. One channel stays within the range. */
static double
stripes (int x, int y, int channel)
{
  static const double shades[] = { -500, -0.02, 0.41, 0.9, 4, 700, 0.2 };

  if (channel == 3)
    return (x + y) % 5 / 4.0;
  return (channel == 1 ? 0.3 : shades[x / 7]) * (1 + (x * 3 + y * y) % 4 / 16.0);
}

static double
encoded_stripes (int x, int y, int channel)
{
  return channel == 3 ? stripes (x, y, channel) : srgb_encode (stripes (x, y, channel));
}

/* Bins with a millionth of the weight are left out, which beside these stripes is 0.001. */
static void
test_follows_formula (gconstpointer device)
{
  static const char *const recipes[] = { "oilify", "oilify --radius 9 --levels 8 --exponent 1" };

  for (int i = 0; i < 16; i++)
    {
      LsFormat format = { LS_FLOAT, i % 4 + 1, i / 4 % 2 };
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (recipes[i / 8], NULL);
      g_autoptr (LinseedImage) image = image_from_function (
          (LsShape){ format, 49, 14 }, format.linear ? stripes : encoded_stripes);
      g_autoptr (Picture) in = picture_from_image (image);
      g_autoptr (Picture) expected = formula_oilify (in, recipe);
      g_autoptr (Picture) found = picture_render (device, recipe, image);

      for (int at = 0; at < 4 * 49 * 14; at++)
        {
          double right =
              format.linear ? expected->samples[at] : srgb_decode (expected->samples[at]);
          double value = format.linear ? found->samples[at] : srgb_decode (found->samples[at]);

          g_assert_cmpfloat_with_epsilon (value, right, 1e-3 * MAX (fabs (right), 1));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/oilify/serial/blends-floats-beyond-the-range", "serial",
                        test_follows_formula);
  g_test_add_data_func ("/oilify/cpu/blends-floats-beyond-the-range", "cpu", test_follows_formula);
  return g_test_run ();
}
