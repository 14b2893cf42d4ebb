/* The focus, as gaussian-blur shows it. */
#include "formulas.h"
#include "selftest/differential.h"

static Picture *
render (const char *text, int orientation, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  linseed_recipe_orient (recipe, orientation);
  return picture_render ("cpu", recipe, image);
}

/* 8-bit gray, white in the rectangle. */
static LinseedImage *
new_square (int width, int height, LsRect white, guint8 elsewhere)
{
  LinseedImage *image =
      ls_image_new_blank (width, height, 1, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED, NULL);

  memset (image->owned, elsewhere, (gsize) width * height);
  for (int y = white.y; y < white.y + white.height; y++)
    memset ((guint8 *) image->owned + y * width + white.x, 255, white.width);
  return image;
}

static gboolean
is_same (const Picture *a, const Picture *b, int x, int y)
{
  for (int c = 0; c < 4; c++)
    if (picture_at (a, x, y)[c] != picture_at (b, x, y)[c])
      return FALSE;
  return TRUE;
}

static void
test_no_halo (void)
{
  LsRect subject = { 30, 20, 40, 30 };
  g_autoptr (LinseedImage) map = new_square (100, 80, subject, 0);
  g_autoptr (LinseedImage) image = new_square (100, 80, subject, 3);
  g_autoptr (Picture) before = picture_from_image (image);

  linseed_image_set_focus (image, map);

  g_autoptr (Picture) after = render ("gaussian-blur --sigma 9", 1, image);

  for (int i = 0; i < 100 * 80; i++)
    g_assert_true (is_same (before, after, i % 100, i / 100));
}

/* The maps are half as large, as large, and three times as large as the picture. */
static void
test_subject_stays (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < 3 * LS_N_FORMATS; i++)
    {
      int unit = (int[]){ 5, 10, 30 }[i / LS_N_FORMATS], inset = unit == 10 ? 0 : 1;
      g_autoptr (LinseedImage) map =
          new_square (8 * unit, 6 * unit, (LsRect){ unit, 2 * unit, 3 * unit, 2 * unit }, 0);
      g_autoptr (LinseedImage) image =
          ls_random_image (rand, (LsShape){ ls_format_at (i), 80, 60 });
      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) plain = render ("gaussian-blur --sigma 2", 1, image);

      linseed_image_set_focus (image, map);

      g_autoptr (Picture) after = render ("gaussian-blur --sigma 2 --focus-size 1", 1, image);

      for (int y = 20 + inset; y < 40 - inset; y++)
        for (int x = 10 + inset; x < 40 - inset; x++)
          g_assert_true (is_same (before, after, x, y));
      for (int y = 0; y < 60 && !ls_has_alpha (image->shape.format); y++)
        g_assert_cmpfloat_with_epsilon (*picture_at (after, 60, y), *picture_at (plain, 60, y),
                                        1.01 / 255);
    }
}

/* Where the displayed point 0.2, 0.1 lies in the stored pixels, in tenths, by EXIF's definitions.
 */
static void
test_ellipse_turns (void)
{
  static const int stored[8][2] = { { 2, 1 }, { 8, 1 }, { 8, 9 }, { 2, 9 },
                                    { 1, 2 }, { 1, 8 }, { 9, 8 }, { 9, 2 } };
  g_autoptr (LinseedImage) image = new_square (100, 100, (LsRect){ 0 }, 0);

  for (int i = 0; i < 100 * 100; i += 2)
    ((guint8 *) image->owned)[i] = 255;

  g_autoptr (Picture) before = picture_from_image (image);

  for (int i = 0; i < 8; i++)
    {
      g_autoptr (Picture) after =
          render ("gaussian-blur --focus-x 20% --focus-y 0.1 --focus-size 0.1", i + 1, image);

      for (int k = 0; k < 8; k++)
        g_assert_cmpint (is_same (before, after, 10 * stored[k][0], 10 * stored[k][1]), ==, k == i);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/focus/a-white-subject-leaves-no-halo-on-a-dark-ground", test_no_halo);
  g_test_add_func ("/focus/a-map-of-any-size-keeps-every-byte-of-the-subject", test_subject_stays);
  g_test_add_func ("/focus/the-ellipse-lies-where-the-viewer-sees-it", test_ellipse_turns);
  return g_test_run ();
}
