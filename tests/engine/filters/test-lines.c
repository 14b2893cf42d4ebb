/* The filters that take whole rows or columns: on LINSEED_TEST_DEVICE, or else the host's two. */
#include "../each-device.h"
#include "common/pixel.h"
#include "devices/cpu/processor.h"
#include "selftest/differential.h"

static const char *const metrics[] = { "euclidean", "chamfer", "manhattan", "chebyshev" };

static void
assert_same_as_serial (GRand *rand, LinseedEngine *engine, const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (GError) error = NULL;
  LsIsa first = g_getenv ("LINSEED_TEST_DEVICE") != NULL ? ls_best_isa () : LS_ISA_BASELINE;

  for (LsIsa isa = first; isa <= ls_best_isa (); isa++)
    {
      ls_differential_test (rand, engine, isa, recipe, image, &error);
      g_assert_no_error (error);
    }
}

static LinseedJob *
new_job (LinseedEngine *engine, const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (GError) error = NULL;
  LinseedJob *job = linseed_job_new (engine, recipe, image, &error);

  g_assert_no_error (error);
  return job;
}

static gpointer
render (LinseedJob *job, const LinseedImage *image)
{
  LsShape shape = image->shape;
  gsize stride = shape.width * linseed_image_get_pixel_size (image);
  gpointer pixels = g_malloc (stride * shape.height);
  g_autoptr (GError) error = NULL;

  linseed_job_render (job, 0, 0, shape.width, shape.height, pixels, stride, &error);
  g_assert_no_error (error);
  return pixels;
}

static gpointer
filter (LinseedEngine *engine, const char *text, LinseedImage *image)
{
  g_autoptr (LinseedJob) job = new_job (engine, text, image);

  return render (job, image);
}

/* White, but for some black pixels. */
static LinseedImage *
new_mask (int sample, int width, int height, int (*holes)[2], int count)
{
  LinseedImage *image = ls_image_new_blank (width, height, 1, sample, LINSEED_LIGHT_ENCODED, NULL);
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);
  LsPixel white = { { ls_value_sample (ls_full (plane.layout.format), plane.layout.format) } };

  for (int i = 0; i < width * height; i++)
    ls_store_pixel (&plane, i % width, i / width, white);
  for (int i = 0; i < count; i++)
    ls_store_pixel (&plane, holes[i][0], holes[i][1], (LsPixel){ 0 });
  return image;
}

static double
measure (int dx, int dy, guint metric)
{
  double far = MAX (ABS (dx), ABS (dy)), near = MIN (ABS (dx), ABS (dy));
  const double distances[] = { sqrt (far * far + near * near), far + (G_SQRT2 - 1) * near,
                               far + near, far };

  return distances[metric];
}

/* The longest go beyond 32-bit costs, and beyond a GPU's segment. */
static void
test_far_background (gconstpointer data)
{
  static const int sizes[][2] = { { 333, 210 }, { 4500, 9 }, { 70000, 1 }, { 2, 34000 } };
  LinseedEngine *engine = (LinseedEngine *) data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  /* Every third case still has each metric, border and size. */
  for (guint i = 0; i < 8 * G_N_ELEMENTS (sizes); i += g_test_thorough () ? 1 : 3)
    {
      int width = sizes[i / 8][0], height = sizes[i / 8][1], bordered = (int) i / 4 % 2;
      int holes[12][2], count = g_rand_int_range (rand, 1, G_N_ELEMENTS (holes));

      for (int k = 0; k < count; k++)
        {
          holes[k][0] = g_rand_int_range (rand, 0, width);
          holes[k][1] = g_rand_int_range (rand, 0, height);
        }

      g_autoptr (LinseedImage) image = new_mask (LS_FLOAT, width, height, holes, count);
      g_autofree char *fit = g_strdup_printf ("distance --metric %s --border %s", metrics[i % 4],
                                              bordered ? "background" : "ignore");
      g_autofree char *plain = g_strconcat (fit, " --scale pixels", NULL);
      g_autofree float *found = filter (engine, plain, image);
      g_autofree float *fitted = filter (engine, fit, image);
      float largest = 0;

      for (int at = 0; at < width * height; at++)
        {
          int x = at % width, y = at / width;
          double expected = bordered ? MIN (MIN (x + 1, width - x), MIN (y + 1, height - y)) : 1e9;

          for (int k = 0; k < count; k++)
            expected = fmin (expected, measure (x - holes[k][0], y - holes[k][1], i % 4));
          g_assert_cmpfloat (fabs (found[at] - expected), <=,
                             expected == floor (expected) ? 0 : 2e-7 * expected);
          largest = MAX (largest, found[at]);
        }
      for (int at = 0; at < width * height; at++)
        g_assert_cmpfloat (fitted[at], ==, found[at] / largest);
      assert_same_as_serial (rand, engine, fit, image);
    }
}

static void
test_plain_pictures (gconstpointer data)
{
  LinseedEngine *engine = (LinseedEngine *) data;
  g_autoptr (LinseedImage) white = new_mask (LS_U8, 40, 7, NULL, 0);

  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    {
      g_autofree char *fit = g_strconcat ("distance --border ignore --metric ", metrics[i], NULL);
      g_autofree char *plain = g_strconcat (fit, " --scale pixels", NULL);
      g_autofree char *black = g_strconcat (fit, " --threshold 1", NULL);
      g_autofree guint8 *fitted = filter (engine, fit, white);
      g_autofree guint8 *counted = filter (engine, plain, white);
      g_autofree guint8 *nothing = filter (engine, black, white);

      for (int at = 0; at < 40 * 7; at++)
        g_assert_true (fitted[at] == 255 && counted[at] == 40 + 7 && nothing[at] == 0);
    }
}

static void
test_clipping (gconstpointer engine)
{
  static const struct
  {
    int sample, hole;
    const char *scale;
    gboolean clipped;
  } cases[] = {
    { LS_U8, 0, "pixels", TRUE },   { LS_U8, 200, "pixels", FALSE },  { LS_U8, 0, "fit", FALSE },
    { LS_U16, 0, "pixels", FALSE }, { LS_FLOAT, 0, "pixels", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LinseedImage) image =
          new_mask (cases[i].sample, 400, 1, (int[][2]){ { cases[i].hole, 0 } }, 1);
      g_autofree char *text =
          g_strconcat ("distance --border ignore --scale ", cases[i].scale, NULL);
      g_autoptr (LinseedJob) job = new_job ((LinseedEngine *) engine, text, image);

      g_free (render (job, image));
      g_assert_cmpint (linseed_job_has_clipped (job), ==, cases[i].clipped);
    }
}

/* Longer than a tile, a pass's rounds and a GPU's chunk, with runs that cross them. */
static void
test_long_lines (gconstpointer data)
{
  static const char *const settings[] = {
    "--full",
    "--full --low 0.002",
    "--full --low 0.3 --high 0.8 --reverse",
    "--passes 1031",
    "--passes 515 --high 0.99 --reverse",
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < 4 * G_N_ELEMENTS (settings); i++)
    {
      int length = g_rand_int_range (rand, 6500, 9000), lines = g_rand_int_range (rand, 1, 4);
      gboolean down = i % 2;
      g_autofree char *text =
          g_strdup_printf ("pixel-sort --direction %s %s", down ? "y" : "x", settings[i / 4]);
      g_autoptr (LinseedImage) image = ls_random_image (
          rand, (LsShape){ ls_format_at (7 * i), down ? lines : length, down ? length : lines });

      assert_same_as_serial (rand, (LinseedEngine *) data, text, image);
    }
}

static void
test_enough_passes (gconstpointer data)
{
  LinseedEngine *engine = (LinseedEngine *) data;
  g_autoptr (LinseedImage) row =
      linseed_image_new_generated (5001, 1, 3, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED, NULL);
  g_autofree guint8 *swapped = filter (engine, "pixel-sort --passes 100000", row);
  g_autofree guint8 *sorted = filter (engine, "pixel-sort --full", row);

  g_assert_cmpmem (swapped, row->stride, sorted, row->stride);
  g_assert_true (memcmp (sorted, row->pixels, row->stride) != 0);
}

static const char *const whole_recipes[] = { "distance", "pixel-sort --full --direction y" };

enum
{
  WIDTH = 600,
  HEIGHT = 2500
};

typedef struct
{
  LinseedImage *photo;
  int rows_read;
  LinseedJob *job;
  double fraction, largest_stride, cancel_at;
} Run;

static gboolean
read_once (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
           GError **error)
{
  Run *run = data;

  g_assert_cmpint (y, ==, run->rows_read);
  run->rows_read += height;
  return ls_image_read (run->photo, (LsRect){ x, y, width, height }, pixels, stride, error);
}

static gboolean
stream (LinseedEngine *engine, const char *text, LinseedImage *photo, guint8 *pixels,
        GError **error)
{
  Run run = { photo };
  g_autoptr (LinseedImage) image = linseed_image_new_from_reader (
      WIDTH, HEIGHT, 4, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED, read_once, &run, NULL);
  g_autoptr (LinseedJob) job = new_job (engine, text, image);

  for (int y = 0, band = linseed_job_get_band_height (job); y < HEIGHT; y += band)
    if (!linseed_job_render (job, 0, y, WIDTH, MIN (band, HEIGHT - y), pixels + y * photo->stride,
                             photo->stride, error))
      return FALSE;
  return TRUE;
}

/* A distance map holds less than the picture; a sort holds it before and after. */
static void
test_budget (gconstpointer data)
{
  LinseedEngine *engine = (LinseedEngine *) data;
  g_autoptr (LinseedImage) photo = linseed_image_new_generated (WIDTH, HEIGHT, 4, LINSEED_SAMPLE_U8,
                                                                LINSEED_LIGHT_ENCODED, NULL);
  gsize size = photo->stride * HEIGHT;

  for (guint i = 0; i < G_N_ELEMENTS (whole_recipes); i++)
    {
      g_autofree guint8 *expected = filter (engine, whole_recipes[i], photo);
      g_autofree guint8 *found = g_malloc (size);
      g_autoptr (GError) error = NULL;

      linseed_engine_set_memory (engine, 1 << 19);
      g_assert_false (stream (engine, whole_recipes[i], photo, found, &error));
      g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY);

      guint64 needed = g_ascii_strtoull (strpbrk (error->message, "123456789"), NULL, 10) << 20;

      g_assert_cmpuint (needed, <, i == 0 ? size / 2 : size * 5 / 2);
      linseed_engine_set_memory (engine, needed);
      g_assert_true (stream (engine, whole_recipes[i], photo, found, NULL));
      g_assert_cmpmem (found, size, expected, size);
      linseed_engine_set_memory (engine, 0);
    }
}

static void
note_progress (double fraction, void *data)
{
  Run *run = data;

  g_assert_cmpfloat (fraction, >=, run->fraction);
  run->largest_stride = MAX (run->largest_stride, fraction - run->fraction);
  run->fraction = fraction;
  if (fraction > run->cancel_at)
    linseed_job_cancel (run->job);
}

static void
test_progress (gconstpointer engine)
{
  g_autoptr (LinseedImage) photo = linseed_image_new_generated (WIDTH, HEIGHT, 1, LINSEED_SAMPLE_U8,
                                                                LINSEED_LIGHT_ENCODED, NULL);
  g_autofree guint8 *pixels = g_malloc ((gsize) WIDTH * HEIGHT);

  linseed_engine_set_threads ((LinseedEngine *) engine, 1);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (whole_recipes); i++)
    {
      g_autoptr (LinseedJob) job = new_job ((LinseedEngine *) engine, whole_recipes[i / 2], photo);
      g_autoptr (GError) error = NULL;
      Run run = { .job = job, .cancel_at = i % 2 == 0 ? 1 : 0.1 };

      linseed_job_set_progress (job, note_progress, &run);
      linseed_job_render (job, 0, 0, WIDTH, HEIGHT, pixels, WIDTH, &error);
      g_assert_cmpfloat (run.largest_stride, <=, 0.5);
      if (i % 2 == 0)
        g_assert_true (error == NULL && run.fraction == 1);
      else
        g_assert_true (g_error_matches (error, LINSEED_ERROR, LINSEED_ERROR_CANCELLED)
                       && run.fraction < 0.7);
    }
  linseed_engine_set_threads ((LinseedEngine *) engine, 0);
}

int
main (int argc, char **argv)
{
  static const DeviceTest tests[] = {
    { "distances-to-far-background-are-exact", test_far_background },
    { "no-background-is-width-plus-height-away", test_plain_pictures },
    { "a-job-tells-of-clipped-distances", test_clipping },
    { "long-lines-sort-as-on-serial", test_long_lines },
    { "enough-passes-are-a-full-sort", test_enough_passes },
    { "the-budget-that-a-refusal-names-is-enough", test_budget },
    { "progress-moves-and-cancel-stops", test_progress },
  };

  g_test_init (&argc, &argv, NULL);
  return run_on_each_device ("lines", tests, G_N_ELEMENTS (tests));
}
