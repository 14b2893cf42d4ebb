/* What the manual promises of watercolor, pencil-sketch and line-art, on drawn scenes. */
#include "formulas.h"
#include "selftest/differential.h"

static const char *const media[] = { "watercolor", "pencil-sketch", "line-art" };

/* An encoded color and its alpha, at a place given in shares of the side. */
typedef void (*Scene) (double x, double y, double color[4]);

typedef struct
{
  double left, top, right, bottom;
} Area;

static void
set_gray (double color[4], double gray)
{
  color[0] = color[1] = color[2] = gray;
}

/* A head of dark hair with a face and two eyes, before a pale blue wall. */
static void
portrait (double x, double y, double color[4])
{
  static const double wall[] = { 0.7, 0.8, 0.9 }, skin[] = { 0.85, 0.6, 0.5 };
  gboolean is_face = hypot (x - 0.5, y - 0.65) < 0.2;

  memcpy (color, is_face ? skin : wall, sizeof skin);
  if (is_face ? hypot (fabs (x - 0.5) - 0.08, y - 0.6) < 0.02 : hypot (x - 0.5, y - 0.45) < 0.35)
    set_gray (color, 0.1);
}

static void
dim_portrait (double x, double y, double color[4])
{
  portrait (x, y, color);
  for (int c = 0; c < 3; c++)
    color[c] *= 0.3;
}

/* An edge at 0.3 and a thin, dark line at 0.7. */
static void
edge_and_line (double x, double y, double color[4])
{
  set_gray (color, x < 0.3 ? 0.7 : fabs (x - 0.7) < 0.004 ? 0.6 : 0.9);
}

static void
ramp (double x, double y, double color[4])
{
  set_gray (color, x);
}

static void
faint_stripes (double x, double y, double color[4])
{
  set_gray (color, 0.6 - (fmod (x * 20, 1) < 0.2 ? 0.25 * y * y * y : 0));
}

static void
level_stripes (double x, double y, double color[4])
{
  set_gray (color, x < 0.5 ? 0.5 + 0.03 * sin (y * 250) : 0.5);
}

static void
cut_out (double x, double y, double color[4])
{
  set_gray (color, x < 0.5 ? 0.4 : 0);
  color[3] = x < 0.5 ? 1 - y : 0;
}

static void
cut_out_over_garbage (double x, double y, double color[4])
{
  cut_out (x, y, color);
  if (x >= 0.5)
    set_gray (color, y < 0.5 ? 1 : NAN);
}

static void
beyond_white (double x, double y, double color[4])
{
  color[0] = 5, color[1] = 0.5, color[2] = -2;
}

/* Takes the recipe. Each pixel is the mean of four places. */
static Picture *
render_recipe (LinseedRecipe *taken, Scene scene, int side)
{
  g_autoptr (LinseedRecipe) recipe = taken;
  g_autoptr (LinseedImage) image =
      ls_image_new_blank (side, side, 4, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_ENCODED, NULL);
  float *samples = image->owned;

  g_assert_nonnull (recipe);
  memset (samples, 0, image->stride * side);
  for (int y = 0; y < 2 * side; y++)
    for (int x = 0; x < 2 * side; x++)
      {
        double color[4] = { 0, 0, 0, 1 };

        scene ((x + 0.5) / (2 * side), (y + 0.5) / (2 * side), color);
        for (int c = 0; c < 4; c++)
          samples[4 * (y / 2 * side + x / 2) + c] += (float) color[c] / 4;
      }
  return picture_render ("cpu", recipe, image);
}

static Picture *
render (const char *filter, const char *flags, Scene scene)
{
  g_autofree char *text = g_strjoin (" ", filter, flags, NULL);

  return render_recipe (linseed_recipe_parse (text, NULL), scene, 500);
}

/* The mean of a channel; or, if there is a step, of how much it changes over that step. */
static double
measure (const Picture *picture, Area area, int channel, int step_x, int step_y)
{
  int side = picture->shape.width, count = 0;
  double sum = 0;

  for (int y = (int) lround (area.top * side); y < lround (area.bottom * side); y++)
    for (int x = (int) lround (area.left * side); x < lround (area.right * side); x++, count++)
      {
        double value = picture_at (picture, x, y)[channel];

        sum += step_x == 0 && step_y == 0
                   ? value
                   : fabs (value - picture_at (picture, x + step_x, y + step_y)[channel]);
      }
  return sum / count;
}

static double
mean (const Picture *picture, Area area)
{
  return measure (picture, area, 1, 0, 0);
}

static const Area whole = { 0, 0, 1, 1 }, hair = { 0.4, 0.2, 0.6, 0.35 },
                  cheeks = { 0.42, 0.68, 0.58, 0.78 }, eye = { 0.41, 0.59, 0.43, 0.61 };

static void
test_likeness (gconstpointer filter)
{
  g_autoptr (Picture) picture = render (filter, "", portrait);
  g_autoptr (Picture) dim = render (filter, "", dim_portrait);

  g_assert_cmpfloat (mean (picture, hair), <, 0.3);
  g_assert_cmpfloat (mean (picture, eye), <, 0.3);
  g_assert_cmpfloat (mean (picture, cheeks), >, 0.6);
  g_assert_cmpfloat (mean (dim, hair), <, 0.3);
  g_assert_cmpfloat (mean (dim, cheeks), >, 0.4);
}

static void
test_tones_keep_their_order (gconstpointer filter)
{
  g_autoptr (Picture) picture = render (filter, "", ramp);
  double before = -1;

  for (int i = 0; i < 4; i++)
    {
      double tone = mean (picture, (Area){ 0.05 + 0.15 * i, 0.1, 0.1 + 0.15 * i, 0.9 });

      g_assert_cmpfloat (tone, >=, before);
      before = tone;
    }
  g_assert_cmpfloat (mean (picture, (Area){ 0.96, 0, 1, 1 }), >, 0.94);
}

/* How much darker the four of faint_stripes from this one on are than the gaps between them. */
static double
stripe_depth (const Picture *picture, int first)
{
  double depth = 0;

  for (int i = first; i < first + 4; i++)
    depth += mean (picture, (Area){ i * 0.05 + 0.024, 0.3, i * 0.05 + 0.036, 0.8 })
             - mean (picture, (Area){ i * 0.05, 0.3, i * 0.05 + 0.01, 0.8 });
  return depth / 4;
}

static void
test_focus (gconstpointer filter)
{
  g_autoptr (Picture) plain = render (filter, "", faint_stripes);
  g_autoptr (Picture) focused =
      render (filter, "--focus-x 0.2 --focus-y 0.55 --focus-size 0.6", faint_stripes);

  g_assert_cmpfloat (stripe_depth (focused, 2), >, 1.05 * stripe_depth (plain, 2));
  g_assert_cmpfloat (stripe_depth (focused, 14), <, 0.9 * stripe_depth (plain, 14));
}

static void
test_alpha (gconstpointer filter)
{
  g_autoptr (Picture) clean = render (filter, "", cut_out);
  g_autoptr (Picture) dirty = render (filter, "", cut_out_over_garbage);

  for (int y = 0; y < 500; y++)
    for (int x = 0; x < 500; x++)
      {
        const double *pixel = picture_at (dirty, x, y);

        g_assert_cmpfloat_with_epsilon (pixel[3], x < 250 ? 1 - (y + 0.5) / 500 : 0, 1e-6);
        if (x < 250)
          g_assert_cmpmem (pixel, 3 * sizeof *pixel, picture_at (clean, x, y), 3 * sizeof *pixel);
      }
}

static void
test_floats_beyond_white (gconstpointer filter)
{
  const Area middle = { 0.3, 0.3, 0.7, 0.7 };
  g_autoptr (Picture) picture = render (
      filter, g_str_equal (filter, "watercolor") ? "" : "--color 1 --hatching 0", beyond_white);

  g_assert_cmpfloat (measure (picture, middle, 0, 0, 0), >, 4.5);
  g_assert_cmpfloat (measure (picture, middle, 2, 0, 0), <, -1.5);
}

static void
test_single_lines (void)
{
  g_autoptr (Picture) picture = render ("line-art", "--size 3 --hatching 0", edge_and_line);
  int lines = 0, grays = 0;

  for (int x = 1; x < 500; x++)
    {
      double value = picture_at (picture, x, 250)[0];

      lines += value < 0.5 && picture_at (picture, x - 1, 250)[0] >= 0.5;
      grays += value != 0 && value != 1;
    }
  g_assert_cmpint (lines, ==, 2);
  g_assert_cmpint (grays, <=, 6);
}

static void
test_hatching_follows_forms (void)
{
  const Area striped = { 0.1, 0.1, 0.35, 0.9 }, blank = { 0.7, 0.1, 0.9, 0.9 };
  g_autoptr (Picture) picture =
      render ("pencil-sketch", "--size 2 --gain 0 --paper 0 --hatch-angle 90", level_stripes);

  g_assert_cmpfloat (measure (picture, striped, 1, 0, 1), >,
                     2 * measure (picture, striped, 1, 1, 0));
  g_assert_cmpfloat (measure (picture, blank, 1, 1, 0), >, 2 * measure (picture, blank, 1, 0, 1));
}

static void
test_border (void)
{
  for (int i = 0; i < 2; i++)
    {
      const Area margin = { 0, 0, 0.02, 1 };
      g_autoptr (Picture) bare = render (media[i], "--border 10% --paper 0", ramp);
      g_autoptr (Picture) full = render (media[i], "--border 0 --paper 0", ramp);

      g_assert_cmpfloat (mean (bare, margin), >, 0.999);
      g_assert_cmpfloat (mean (full, margin), <, 0.3);
    }
}

static void
test_gain (void)
{
  const char *names[] = { "pencil", "ink" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (LinseedRecipe) preset = linseed_preset_load (names[i], NULL);
      g_autofree char *text = linseed_recipe_to_string (preset);
      g_autoptr (Picture) usual = render (text, "", faint_stripes);
      g_autoptr (Picture) stronger = render (text, "--gain 3", faint_stripes);

      g_assert_cmpfloat (stripe_depth (stronger, 8), >, 1.05 * stripe_depth (usual, 8));
    }
}

/* Compares the means of squares, each a twentieth of the side wide. */
static void
test_any_resolution (gconstpointer name)
{
  g_autoptr (Picture) small = render_recipe (linseed_preset_load (name, NULL), portrait, 600);
  g_autoptr (Picture) large = render_recipe (linseed_preset_load (name, NULL), portrait, 1500);
  double total = 0;

  for (int row = 0; row < 20; row++)
    for (int column = 0; column < 20; column++)
      {
        Area square = { column / 20.0, row / 20.0, (column + 1) / 20.0, (row + 1) / 20.0 };

        total += fabs (mean (small, square) - mean (large, square));
      }
  g_assert_cmpfloat (total / 400 * 255, <, 2);
  g_assert_cmpfloat_with_epsilon (mean (large, whole) / mean (small, whole), 1, 0.15);
}

static void
add_test (const char *subject, const char *behavior, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/%s/%s", subject, behavior);

  g_test_add_data_func (path, subject, test);
}

int
main (int argc, char **argv)
{
  static const char *const presets[] = { "ink", "neon", "pencil", "cartoon", "wet-in-wet" };

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (media); i++)
    {
      add_test (media[i], "hair-stays-dark-and-a-dim-face-shows", test_likeness);
      add_test (media[i], "tones-keep-their-order", test_tones_keep_their_order);
      add_test (media[i], "the-focus-gets-more-detail-and-the-rest-less", test_focus);
      add_test (media[i], "alpha-is-kept-and-hides-color", test_alpha);
      add_test (media[i], "colors-beyond-white-and-black-pass-through", test_floats_beyond_white);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (presets); i++)
    add_test (presets[i], "looks-the-same-at-any-resolution", test_any_resolution);
  g_test_add_func ("/line-art/an-edge-and-a-thin-line-get-one-line-each", test_single_lines);
  g_test_add_func ("/pencil-sketch/hatching-follows-forms-or-else-its-angle",
                   test_hatching_follows_forms);
  g_test_add_func ("/media/the-border-is-bare-paper", test_border);
  g_test_add_func ("/media/gain-3-makes-the-presets-lines-stronger", test_gain);
  return g_test_run ();
}
