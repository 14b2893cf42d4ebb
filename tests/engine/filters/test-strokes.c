/* What can be held of a filter that is judged by eye. */
#include "brush-strokes/canvas.h"
#include "formulas.h"
#include "recipe/filter.h"
#include "selftest/differential.h"

#define SIDE 240

typedef double (*Shade) (double x, double y, double parameter);

static GRand *sensor;

/* The shade is asked for places from 0 to SIDE, however many pixels there are. */
static LinseedImage *
draw_sized (int side, LsFormat format, Shade shade, double parameter)
{
  LinseedImage *image =
      ls_image_new_blank (side, side, format.channels, format.sample, format.linear, NULL);
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);

  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      {
        double across = (x + 0.5) * SIDE / side, down = (y + 0.5) * SIDE / side;
        LsPixel pixel = { 0 };

        for (int c = 0; c < format.channels; c++)
          pixel.c[c] = ls_value_sample (
              (float) (c < ls_colors (format) ? shade (across, down, parameter) : 1)
                  * ls_full (format),
              format);
        ls_store_pixel (&plane, x, y, pixel);
      }
  return image;
}

static LinseedImage *
draw (LsFormat format, Shade shade, double parameter)
{
  return draw_sized (SIDE, format, shade, parameter);
}

static Picture *
render (const char *text, LinseedImage *image)
{
  return picture_run ("cpu", text, image);
}

static Picture *
paint_gray (const char *text, Shade shade, double parameter)
{
  g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_U8, 1 }, shade, parameter);

  return render (text, image);
}

static double
mean_in (const Picture *picture, LsRect rect)
{
  double sum = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      sum += *picture_at (picture, x, y);
  return sum / (rect.width * rect.height);
}

static double
mean_difference_in (const Picture *a, const Picture *b, LsRect rect)
{
  double sum = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      sum += fabs (*picture_at (a, x, y) - *picture_at (b, x, y));
  return sum / (rect.width * rect.height);
}

static double
mean_difference (const Picture *a, const Picture *b)
{
  return mean_difference_in (a, b, (LsRect){ 0, 0, a->shape.width, a->shape.height });
}

static double
largest_difference (const Picture *a, const Picture *b)
{
  double largest = 0;

  for (int i = 0; i < 4 * a->shape.width * a->shape.height; i++)
    largest = MAX (largest, fabs (a->samples[i] - b->samples[i]));
  return largest;
}

static double
flat (double x, double y, double shade)
{
  return shade;
}

static double
step_edge (double x, double y, double unused)
{
  return x < 117 ? 0.2 : 0.8;
}

/* Forms of many sizes and directions, with sharp edges and soft, and this many levels of noise. */
static double
scene (double x, double y, double noise)
{
  double waves = sin (x / 17 + 2 * sin (y / 23)) + sin (y / 11 + 2 * sin (x / 29))
                 + 0.6 * sin (x / 4 + y / 9) * sin (y / 5);

  /* Even noise within the root of 3 has a deviation of 1. */
  return 0.4 + 0.1 * waves + (waves > 0.5 ? 0.2 : 0)
         + g_rand_double_range (sensor, -1, 1) * sqrt (3) * noise / 255;
}

static void
test_flat_stays_flat (void)
{
  for (guint i = 0; i < 2 * LS_N_FORMATS; i++)
    {
      g_autoptr (LinseedImage) image = draw (ls_format_at (i), flat, i / (2.0 * LS_N_FORMATS - 1));
      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) after =
          render (i % 5 < 2 ? "brush-strokes --relief 0 --shine 1"
                            : "brush-strokes --relief 0 --size 40 --bristle 1",
                  image);

      g_assert_cmpfloat (largest_difference (before, after), <=,
                         image->shape.format.sample == LS_FLOAT ? 1e-6 : 0);
    }
}

static void
test_floats_are_not_clipped (void)
{
  static const double shades[] = { -500, -0.25, 4, 70000 };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (shades); i++)
    {
      g_autoptr (LinseedImage) image =
          draw_sized (60, (LsFormat){ LS_FLOAT, 1 + i % 4, i / 4 }, flat, shades[i % 4]);
      g_autoptr (Picture) before = picture_from_image (image);
      g_autoptr (Picture) after = render ("brush-strokes --relief 0 --size 6", image);

      g_assert_cmpfloat (largest_difference (before, after), ==, 0);
    }
}

static void
test_the_brush_makes_the_edges (void)
{
  g_autoptr (Picture) painted = paint_gray ("brush-strokes --relief 0 --size 12", step_edge, 0);
  int leftmost = SIDE, rightmost = 0;

  for (int y = 0; y < SIDE; y++)
    {
      int dark = 0;

      for (int x = 0; x < SIDE; x++)
        dark += *picture_at (painted, x, y) < 0.5;
      leftmost = MIN (leftmost, dark);
      rightmost = MAX (rightmost, dark);
    }
  /* The edge wanders, but by less than half a brush, and is no blur. */
  g_assert_cmpint (rightmost - leftmost, >=, 2);
  g_assert_cmpint (leftmost, >, 117 - 6);
  g_assert_cmpint (rightmost, <, 117 + 6);
  g_assert_cmpfloat (mean_in (painted, (LsRect){ 113, 0, 1, SIDE }), <, 0.26);
  g_assert_cmpfloat (mean_in (painted, (LsRect){ 120, 0, 1, SIDE }), >, 0.74);
}

static double
thin_line (double x, double y, double ground)
{
  return fabs (y - 120) < 1 ? ground / 2 : ground;
}

static double
glint (double x, double y, double place)
{
  double distance = hypot (x - place, y - place);

  return distance < 2 ? 1 : distance < 10 ? 0.1 : 0.6;
}

/* Both are a small part of the brush's size. */
static void
test_lines_and_glints_are_drawn (void)
{
  for (int i = 0; i < 3; i++)
    {
      double ground = 0.2 + 0.3 * i;
      int place = 100 + 7 * i;
      g_autoptr (Picture) line =
          paint_gray ("brush-strokes --relief 0 --size 14", thin_line, ground);
      g_autoptr (Picture) eye = paint_gray ("brush-strokes --relief 0 --size 14", glint, place);

      g_assert_cmpfloat (mean_in (line, (LsRect){ 0, 119, SIDE, 2 }), <, ground * 0.75);
      g_assert_cmpfloat (mean_in (line, (LsRect){ 0, 124, SIDE, 2 }), >, ground * 0.93);
      g_assert_cmpfloat (mean_in (eye, (LsRect){ place - 1, place - 1, 2, 2 }), >, 0.6);
      g_assert_cmpfloat (mean_in (eye, (LsRect){ place + 5, place - 1, 2, 2 }), <, 0.3);
    }
}

/* How far a painting of the scene is from the scene. */
static double
looseness (const char *settings, LsRect rect)
{
  g_autofree char *text = g_strconcat ("brush-strokes --relief 0 --size 10 ", settings, NULL);
  g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_U8, 1 }, scene, 0);
  g_autoptr (Picture) before = picture_from_image (image);
  g_autoptr (Picture) after = render (text, image);

  return mean_difference_in (before, after, rect);
}

static void
test_detail_and_focus (void)
{
  const char *focus = "--focus-x 0.25 --focus-y 0.25 --focus-size 0.45";
  LsRect all = { 0, 0, SIDE, SIDE }, subject = { 25, 25, 70, 70 }, rest = { 140, 140, 100, 100 };

  g_assert_cmpfloat (looseness ("--detail 0", all), >, looseness ("--detail 0.5", all) * 1.2);
  g_assert_cmpfloat (looseness ("--detail 0.5", all), >, looseness ("--detail 1", all) * 1.2);
  g_assert_cmpfloat (looseness ("", subject), >, looseness (focus, subject) * 1.2);
  g_assert_cmpfloat (looseness (focus, rest), >, looseness ("", rest) * 1.2);
}

static void
test_noise_does_not_shake_the_strokes (void)
{
  g_autoptr (LinseedImage) first = draw_sized (2 * SIDE, (LsFormat){ LS_U8, 3 }, scene, 2);
  g_autoptr (LinseedImage) second = draw_sized (2 * SIDE, (LsFormat){ LS_U8, 3 }, scene, 2);
  g_autoptr (Picture) first_frame = picture_from_image (first);
  g_autoptr (Picture) second_frame = picture_from_image (second);
  g_autoptr (Picture) first_painted = render ("brush-strokes --size 12", first);
  g_autoptr (Picture) second_painted = render ("brush-strokes --size 12", second);

  g_assert_cmpfloat (mean_difference (first_painted, second_painted), <,
                     mean_difference (first_frame, second_frame));
}

/* The scene is painted at this many times the size, and shrunk back. */
static Picture *
paint_enlarged (const char *text, int times)
{
  g_autoptr (LinseedImage) large = draw_sized (times * SIDE, (LsFormat){ LS_U8, 1 }, scene, 0);
  g_autoptr (Picture) painted = render (text, large);
  g_autoptr (LinseedImage) blank = draw ((LsFormat){ LS_U8, 1 }, flat, 0);
  Picture *shrunk = picture_from_image (blank);

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      *picture_at (shrunk, x, y) =
          mean_in (painted, (LsRect){ x * times, y * times, times, times });
  return shrunk;
}

static void
test_any_resolution (void)
{
  g_autoptr (Picture) small = paint_enlarged ("brush-strokes --canvas 0 --size 3%", 3);
  g_autoptr (Picture) large = paint_enlarged ("brush-strokes --canvas 0 --size 3%", 5);
  g_autoptr (Picture) other = paint_enlarged ("brush-strokes --canvas 0 --size 3% --seed 1", 3);

  g_assert_cmpfloat (mean_difference (small, large), <, mean_difference (small, other) / 2);
}

static void
test_the_border_is_bare (void)
{
  g_autoptr (Picture) painted =
      paint_gray ("brush-strokes --relief 0 --size 3 --border 15%", flat, 0.2);

  g_assert_cmpfloat_with_epsilon (mean_in (painted, (LsRect){ 0, 0, SIDE, 6 }), 0.9, 0.005);
  g_assert_cmpfloat_with_epsilon (mean_in (painted, (LsRect){ SIDE - 6, 0, 6, SIDE }), 0.9, 0.005);
  g_assert_cmpfloat_with_epsilon (mean_in (painted, (LsRect){ 70, 70, 100, 100 }), 0.2, 0.001);
}

static double
half_hidden (int x, int y, int channel)
{
  return channel == 3 ? x + y / 3 < 70 : 0.7;
}

static void
test_no_fringe_beside_transparency (void)
{
  for (int size = 2; size < 40; size *= 2)
    {
      g_autofree char *text = g_strdup_printf ("brush-strokes --relief 0 --size %d", size);
      g_autoptr (LinseedImage) image =
          image_from_function ((LsShape){ { LS_U8, 4 }, 120, 120 }, half_hidden);
      g_autoptr (Picture) painted = render (text, image);

      for (int y = 0; y < 120; y++)
        for (int x = 0; half_hidden (x, y, 3) > 0; x++)
          g_assert_cmpfloat_with_epsilon (*picture_at (painted, x, y), 0.7, 0.005);
    }
}

static void
test_each_setting_shows (void)
{
  static const char *const settings[] = { "length 7",       "flow 1",    "bristle 1",
                                          "relief 1",       "shine 1",   "light-angle 300",
                                          "brush flat",     "brush dry", "brush knife",
                                          "broken-color 1", "canvas 1",  "ground black" };
  g_autoptr (Picture) usual = paint_gray ("brush-strokes --size 10", scene, 0);

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    {
      g_autofree char *text = g_strconcat ("brush-strokes --size 10 --", settings[i], NULL);
      g_autoptr (Picture) changed = paint_gray (text, scene, 0);

      g_test_message ("%s", text);
      g_assert_cmpfloat (largest_difference (usual, changed), >, 0.04);
    }
}

static double
dull_red (int x, int y, int channel)
{
  return channel == 0 ? 0.6 : 0.5;
}

static void
test_saturation (void)
{
  g_autoptr (LinseedImage) image =
      image_from_function ((LsShape){ { LS_U16, 3 }, 20, 20 }, dull_red);
  g_autoptr (Picture) gray = render ("brush-strokes --relief 0 --saturation 0", image);
  g_autoptr (Picture) lively = render ("brush-strokes --relief 0 --saturation 2", image);

  g_assert_cmpfloat_with_epsilon (gray->samples[0] - gray->samples[1], 0, 0.001);
  g_assert_cmpfloat_with_epsilon (lively->samples[0] - lively->samples[1], 0.19, 0.01);
}

static void
test_seeds (void)
{
  g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_U8, 3 }, flat, 0.6);
  g_autoptr (Picture) first = render ("brush-strokes --size 8 --seed 7", image);
  g_autoptr (Picture) again = render ("brush-strokes --size 8 --seed 7", image);
  g_autoptr (Picture) other = render ("brush-strokes --size 8 --seed 8", image);

  g_assert_cmpfloat (largest_difference (first, again), ==, 0);
  g_assert_cmpfloat (largest_difference (first, other), >, 0.05);
}

static void
test_shadows_do_not_sparkle (void)
{
  g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_U8, 3 }, flat, 8 / 255.0);
  g_autoptr (Picture) before = picture_from_image (image);
  g_autoptr (Picture) after = render ("brush-strokes --size 8 --broken-color 0", image);
  g_autoptr (Picture) broken = render ("brush-strokes --size 8", image);

  g_assert_cmpfloat (largest_difference (before, after), <, 6 / 255.0);
  g_assert_cmpfloat (mean_difference (before, broken), >, 1.5 / 255.0);
}

/* Pictures large enough for many strokes, tiles and bands, which the differential tests' are not.
 */
static void
test_crops_equal_the_whole (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  g_autoptr (LinseedEngine) engine = linseed_engine_new ("cpu", NULL);

  for (guint i = 0; i < 12; i++)
    {
      LsFormat format = ls_format_at (i * 7);
      g_autoptr (GError) error = NULL;
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();
      g_autoptr (LinseedImage) image = linseed_image_new_generated (
          301, 420, format.channels, format.sample, format.linear, NULL);

      ls_random_step (rand, recipe, linseed_filter_find ("brush-strokes"), 40);
      ls_differential_test (rand, engine, ls_engine_get_limits (engine).isa, recipe, image, &error);
      g_assert_no_error (error);
    }
}

static void
test_angles_turn_with_the_picture (void)
{
  /* Where 150 and 10 degrees on the display lie in the stored pixels. */
  static const double lights[] = { 150, 30, 330, 210, 120, 240, 300, 60 };
  static const double strokes[] = { 10, 170, 10, 170, 80, 100, 80, 100 };

  for (int orientation = 1; orientation <= 8; orientation++)
    {
      g_autoptr (LinseedRecipe) recipe =
          linseed_recipe_parse ("brush-strokes --light-angle 150", NULL);

      linseed_recipe_orient (recipe, orientation);
      g_assert_cmpfloat (linseed_recipe_get_number (recipe, 0, "light-angle", NULL), ==,
                         lights[orientation - 1]);
      g_assert_cmpfloat (linseed_recipe_get_number (recipe, 0, "stroke-angle", NULL), ==,
                         strokes[orientation - 1]);
    }
}

/* Level paint shows its own colour. A stroke's upper edge rises towards the bottom of the picture.
 */
static void
test_light_falls_from_its_angle (void)
{
  LsCanvas from_above = { .light_y = -1 };
  LsValues paint = { { 0.5f, 0.5f, 0.5f, 1 } };

  g_assert_cmpfloat (ls_light_paint (paint, 0, 0, &from_above).c[0], ==, 0.5);
  g_assert_cmpfloat (ls_light_paint (paint, 0, 0.3f, &from_above).c[0], >, 0.52);
  g_assert_cmpfloat (ls_light_paint (paint, 0, -0.3f, &from_above).c[0], <, 0.48);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  sensor = g_rand_new_with_seed (1);
  g_test_add_func ("/brush-strokes/flat-stays-flat-without-relief", test_flat_stays_flat);
  g_test_add_func ("/brush-strokes/floats-are-not-clipped", test_floats_are_not_clipped);
  g_test_add_func ("/brush-strokes/the-brush-makes-the-edges", test_the_brush_makes_the_edges);
  g_test_add_func ("/brush-strokes/thin-lines-and-glints-are-drawn",
                   test_lines_and_glints_are_drawn);
  g_test_add_func ("/brush-strokes/detail-and-focus-bring-it-nearer-the-picture",
                   test_detail_and_focus);
  g_test_add_func ("/brush-strokes/noise-does-not-shake-the-strokes",
                   test_noise_does_not_shake_the_strokes);
  g_test_add_func ("/brush-strokes/one-painting-at-any-resolution", test_any_resolution);
  g_test_add_func ("/brush-strokes/the-border-is-bare", test_the_border_is_bare);
  g_test_add_func ("/brush-strokes/no-fringe-beside-transparency",
                   test_no_fringe_beside_transparency);
  g_test_add_func ("/brush-strokes/each-setting-shows", test_each_setting_shows);
  g_test_add_func ("/brush-strokes/saturation-goes-from-gray-to-lively", test_saturation);
  g_test_add_func ("/brush-strokes/a-seed-repeats-and-another-differs", test_seeds);
  g_test_add_func ("/brush-strokes/shadows-are-painted-and-do-not-sparkle",
                   test_shadows_do_not_sparkle);
  g_test_add_func ("/brush-strokes/a-crop-equals-that-crop-of-the-whole",
                   test_crops_equal_the_whole);
  g_test_add_func ("/brush-strokes/angles-turn-with-the-picture",
                   test_angles_turn_with_the_picture);
  g_test_add_func ("/brush-strokes/light-falls-from-its-angle", test_light_falls_from_its_angle);
  return g_test_run ();
}
