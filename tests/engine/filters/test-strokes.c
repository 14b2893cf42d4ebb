/* What can be held of a filter that is judged by eye. */
#include "brush-strokes/formulas.h"
#include "formulas.h"
#include "plan/tiler.h"
#include "recipe/filter.h"
#include "selftest/differential.h"

#define SIDE 240

typedef double (*Shade) (double x, double y, double parameter);

static LinseedImage *
draw (LsFormat format, Shade shade, double parameter)
{
  LinseedImage *image =
      ls_image_new_blank (SIDE, SIDE, format.channels, format.sample, format.linear, NULL);
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      {
        LsPixel pixel = { 0 };

        for (int c = 0; c < format.channels; c++)
          pixel.c[c] = ls_value_sample (
              (float) (c < ls_colors (format) ? shade (x, y, parameter) : 1) * ls_full (format),
              format);
        ls_store_pixel (&plane, x, y, pixel);
      }
  return image;
}

static Picture *
render (const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  return picture_render ("cpu", recipe, image);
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
step_edge (double x, double y, double slope)
{
  return x + slope * y < 117 ? 0.2 : 0.8;
}

/* The stripes run at this angle, anticlockwise from level. */
static double
stripes (double x, double y, double degrees)
{
  return 0.5 + 0.3 * sin ((x * sin (degrees * G_PI / 180) + y * cos (degrees * G_PI / 180)) / 4);
}

static double
rings (double x, double y, double unused)
{
  return 0.5 + 0.3 * sin (hypot (x - SIDE / 2.0, y - SIDE / 2.0) / 3);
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
test_step_edge_stays (void)
{
  for (int size = 3; size < 100; size *= 2)
    for (int slope = 0; slope < 3; slope++)
      {
        g_autofree char *recipe = g_strdup_printf ("brush-strokes --relief 0 --size %d", size);
        g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_U8, 3 }, step_edge, slope * 0.2);
        g_autoptr (Picture) before = picture_from_image (image);
        g_autoptr (Picture) after = render (recipe, image);

        /* No pixel, not even one beside the edge, moves a twentieth of the step. */
        g_assert_cmpfloat (largest_difference (before, after), <, 0.03);
      }
}

/* Runs the plan as far as its flow field, which the last pass reads, and returns by how many
 * degrees the field is off at worst, away from the border and the centre. */
static double
worst_flow_error (Shade shade, double degrees, const char *text)
{
  g_autoptr (LinseedImage) image = draw ((LsFormat){ LS_FLOAT, 4 }, shade, degrees);
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (LinseedEngine) engine = linseed_engine_new ("cpu", NULL);
  g_autoptr (LsPlan) plan = ls_recipe_plan (recipe, image);
  LsLimits limits = ls_engine_get_limits (engine);
  LsPass *flow = (LsPass *) ls_plan_last (plan)->in[1].pass;
  int side = flow->out.width;
  g_autofree float *field = g_new (float, 4 * side * side);
  double worst = 0;

  flow->out.format.sample = LS_FLOAT;
  g_ptr_array_set_size (plan->passes, (int) flow->index + 1);

  g_autoptr (LsTiler) tiler = ls_tiler_new (ls_cpu_device (), plan, image, &limits);

  g_assert_true (ls_tiler_render (tiler, (LsRect){ 0, 0, side, side }, (guint8 *) field, 16 * side,
                                  &(LsProgress){ 0 }, NULL, NULL));
  for (int y = side / 6; y < side * 5 / 6; y++)
    for (int x = side / 6; x < side * 5 / 6; x++)
      {
        double dx = (x + 0.5) * SIDE / side - 0.5 - SIDE / 2.0;
        double dy = (y + 0.5) * SIDE / side - 0.5 - SIDE / 2.0;
        double expected = shade == rings ? atan2 (-dy, dx) * 180 / G_PI + 90 : degrees;
        const float *cell = field + 4 * (y * side + x);
        double found = atan2 (-(double) cell[LS_FLOW_Y], cell[LS_FLOW_X]) * 180 / G_PI;

        if (hypot (dx, dy) > 25)
          worst = MAX (worst, fabs (remainder (found - expected, 180)));
      }
  return worst;
}

static void
test_flow_follows_stripes_and_rings (void)
{
  for (int degrees = 0; degrees < 180; degrees += 15)
    {
      g_assert_cmpfloat (worst_flow_error (stripes, degrees, "brush-strokes --size 5"), <, 2);
      g_assert_cmpfloat (worst_flow_error (stripes, degrees, "brush-strokes --size 10"), <, 2);
    }
  g_assert_cmpfloat (worst_flow_error (rings, 0, "brush-strokes --size 5"), <, 3);
  g_assert_cmpfloat (worst_flow_error (rings, 0, "brush-strokes --size 10"), <, 3);
}

static double
grainy_sky (double x, double y, double unused)
{
  return 0.6 + 0.02 * remainder (sin (x * 12.9898 + y * 78.233) * 43758.5453, 1);
}

static void
test_grain_does_not_steer (void)
{
  g_assert_cmpfloat (worst_flow_error (grainy_sky, 30, "brush-strokes --size 20 --stroke-angle 30"),
                     <, 10);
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
  g_autoptr (Picture) after = render ("brush-strokes --size 8", image);

  g_assert_cmpfloat (largest_difference (before, after), <, 6 / 255.0);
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
  LsStrokes from_above = { .relief = 1, .light_y = -1 };
  LsCanvas canvas = { { { 0.5f, 0.5f, 0.5f, 1 } } };

  g_assert_cmpfloat (ls_light_canvas (canvas, &from_above).c[0], ==, 0.5);
  canvas.slope_y = 0.3f;
  g_assert_cmpfloat (ls_light_canvas (canvas, &from_above).c[0], >, 0.52);
  canvas.slope_y = -0.3f;
  g_assert_cmpfloat (ls_light_canvas (canvas, &from_above).c[0], <, 0.48);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/brush-strokes/flat-stays-flat-without-relief", test_flat_stays_flat);
  g_test_add_func ("/brush-strokes/a-step-edge-stays-sharp-and-in-place", test_step_edge_stays);
  g_test_add_func ("/brush-strokes/the-flow-follows-stripes-and-rings",
                   test_flow_follows_stripes_and_rings);
  g_test_add_func ("/brush-strokes/grain-does-not-steer-the-flow", test_grain_does_not_steer);
  g_test_add_func ("/brush-strokes/a-seed-repeats-and-another-differs", test_seeds);
  g_test_add_func ("/brush-strokes/shadows-do-not-sparkle", test_shadows_do_not_sparkle);
  g_test_add_func ("/brush-strokes/a-crop-equals-that-crop-of-the-whole",
                   test_crops_equal_the_whole);
  g_test_add_func ("/brush-strokes/angles-turn-with-the-picture",
                   test_angles_turn_with_the_picture);
  g_test_add_func ("/brush-strokes/light-falls-from-its-angle", test_light_falls_from_its_angle);
  return g_test_run ();
}
