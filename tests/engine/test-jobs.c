/* Jobs: streaming, the memory budget, progress, cancelling, threads and bad arguments. */
#include "common/focus/formulas.h"
#include "devices/cpu/buffer-pool.h"
#include "filters/formulas.h"
#include "in-order.h"
#include "plan/tiler.h"
#include "selftest/differential.h"

#define WIDTH 700
#define HEIGHT 900
#define STRIDE (WIDTH * 4)

static const char *const recipes[] = {
  "oil-paint --radius 30",
  "gaussian-blur --sigma 0",
  "gaussian-blur --sigma 150",
  "gaussian-blur --sigma 2 then sobel --smooth 20 then oil-paint",
};

typedef struct
{
  LinseedEngine *engine;
  LinseedImage *photo, *streamed;
  guint8 *result;
  InOrder file;
  LinseedJob *job_to_cancel;
  GArray *fractions;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer unused)
{
  fixture->engine = linseed_engine_new ("cpu", NULL);
  fixture->photo = linseed_image_new_generated (WIDTH, HEIGHT, 4, LINSEED_SAMPLE_U8, FALSE, NULL);
  fixture->streamed = linseed_image_new_from_reader (WIDTH, HEIGHT, 4, LINSEED_SAMPLE_U8, FALSE,
                                                     in_order_read, &fixture->file, NULL);
  fixture->result = g_malloc0 ((gsize) STRIDE * HEIGHT);
  fixture->file.image = fixture->photo;
  fixture->fractions = g_array_new (FALSE, FALSE, sizeof (double));
}

static void
tear_down (Fixture *fixture, gconstpointer unused)
{
  linseed_engine_unref (fixture->engine);
  linseed_image_unref (fixture->photo);
  linseed_image_unref (fixture->streamed);
  g_free (fixture->result);
  g_array_unref (fixture->fractions);
}

static LinseedJob *
new_job (const Fixture *fixture, const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  return linseed_job_new (fixture->engine, recipe, image, NULL);
}

static gboolean
render_all (const Fixture *fixture, const char *text, LinseedImage *image, guint8 *to,
            GError **error)
{
  g_autoptr (LinseedJob) job = new_job (fixture, text, image);

  return linseed_job_render (job, 0, 0, WIDTH, HEIGHT, to, STRIDE, error);
}

static void
assert_result_is (const Fixture *fixture, const guint8 *result, const char *text)
{
  g_autofree guint8 *expected = g_malloc ((gsize) STRIDE * HEIGHT);

  linseed_engine_set_memory (fixture->engine, 0);
  g_assert_true (render_all (fixture, text, fixture->photo, expected, NULL));
  g_assert_cmpmem (result, STRIDE * HEIGHT, expected, STRIDE * HEIGHT);
}

static void
test_streaming (Fixture *fixture, gconstpointer unused)
{
  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      linseed_engine_set_memory (fixture->engine, 4 << 20);

      g_autoptr (LinseedJob) job = new_job (fixture, recipes[i], fixture->streamed);
      int band = linseed_job_get_band_height (job);

      fixture->file.next_row = 0;
      for (int y = 0; y < HEIGHT; y += band)
        g_assert_true (linseed_job_render (job, 0, y, WIDTH, MIN (band, HEIGHT - y),
                                           fixture->result + y * STRIDE, STRIDE, NULL));
      g_assert_cmpint (fixture->file.next_row, ==, HEIGHT);
      assert_result_is (fixture, fixture->result, recipes[i]);
    }
}

static void
test_requests_in_any_order (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (LinseedJob) job = new_job (fixture, recipes[3], fixture->photo);

  for (int i = 0; i < 6; i++)
    {
      int x = i % 2 * WIDTH / 2;
      int y = (2 - i / 2) * HEIGHT / 3;

      g_assert_true (linseed_job_render (job, x, y, WIDTH / 2, HEIGHT / 3,
                                         fixture->result + y * STRIDE + x * 4, STRIDE, NULL));
    }
  assert_result_is (fixture, fixture->result, recipes[3]);
}

static void
test_chain_is_its_steps (Fixture *fixture, gconstpointer unused)
{
  g_autofree guint8 *between = g_malloc ((gsize) STRIDE * HEIGHT);
  g_autoptr (LinseedImage) blurred = linseed_image_new_from_memory (
      WIDTH, HEIGHT, 4, LINSEED_SAMPLE_U8, FALSE, between, STRIDE, NULL);

  g_assert_true (render_all (fixture, "gaussian-blur --sigma 1%", fixture->photo, between, NULL));
  g_assert_true (render_all (fixture, "sobel --smooth 4", blurred, fixture->result, NULL));
  assert_result_is (fixture, fixture->result, "gaussian-blur --sigma 1% then sobel --smooth 4");
}

/* The margin alone, 4 sigma each way, is the whole image of 2.4 MiB. */
static void
test_large_blur_keeps_little (Fixture *fixture, gconstpointer unused)
{
  linseed_engine_set_memory (fixture->engine, 512 << 10);
  g_assert_true (render_all (fixture, recipes[2], fixture->streamed, fixture->result, NULL));
  assert_result_is (fixture, fixture->result, recipes[2]);
}

static void
assert_refusal_names_enough (Fixture *fixture, const char *recipe)
{
  g_autoptr (GError) error = NULL;

  fixture->file.next_row = 0;
  linseed_engine_set_threads (fixture->engine, 64);
  linseed_engine_set_memory (fixture->engine, 100 << 10);
  g_assert_false (render_all (fixture, recipe, fixture->streamed, fixture->result, &error));
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY);
  g_assert_cmpint (fixture->file.next_row, ==, 0);
  g_assert_true (g_pattern_match_simple ("the work needs *MiB*100.0*KiB", error->message));

  guint64 mebibytes = g_ascii_strtoull (error->message + strlen ("the work needs "), NULL, 10);

  linseed_engine_set_memory (fixture->engine, (mebibytes - 1) << 20);
  g_assert_false (render_all (fixture, recipe, fixture->streamed, fixture->result, NULL));
  linseed_engine_set_memory (fixture->engine, mebibytes << 20);
  g_assert_true (render_all (fixture, recipe, fixture->streamed, fixture->result, NULL));
}

/* In one the threads' scratch outweighs the rings, in the other the rings do. */
static void
test_refusal_names_a_size_that_is_enough (Fixture *fixture, gconstpointer unused)
{
  assert_refusal_names_enough (fixture, "oil-paint --radius 127 --levels 256");
  assert_refusal_names_enough (fixture, "brush-strokes --size 60");
}

static void
test_read_error (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (GError) error = NULL;

  fixture->file.failing_row = HEIGHT / 2;
  g_assert_false (render_all (fixture, recipes[3], fixture->streamed, fixture->result, &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_IO);
}

static void
note_progress (double fraction, void *data)
{
  Fixture *fixture = data;

  g_array_append_val (fixture->fractions, fraction);
  if (fixture->job_to_cancel != NULL)
    linseed_job_cancel (fixture->job_to_cancel);
}

static void
test_progress (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (LinseedJob) job = new_job (fixture, recipes[3], fixture->streamed);
  double last = 0;

  linseed_job_set_progress (job, note_progress, fixture);
  g_assert_true (linseed_job_render (job, 0, 0, WIDTH, HEIGHT, fixture->result, STRIDE, NULL));
  for (guint i = 0; i < fixture->fractions->len; i++)
    {
      double fraction = g_array_index (fixture->fractions, double, i);

      g_assert_cmpfloat (fraction, >=, last);
      g_assert_cmpfloat (fraction, <, last + 0.3);
      last = fraction;
    }
  g_assert_cmpfloat (last, ==, 1);
}

static void
test_cancel (Fixture *fixture, gconstpointer unused)
{
  linseed_engine_set_threads (fixture->engine, 1);

  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedJob) job = new_job (fixture, "oil-paint", fixture->photo);

  fixture->job_to_cancel = job;
  linseed_job_set_progress (job, note_progress, fixture);
  g_assert_false (linseed_job_render (job, 0, 0, WIDTH, HEIGHT, fixture->result, STRIDE, &error));
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_CANCELLED);
  g_assert_cmpint (fixture->result[STRIDE * HEIGHT - 1], ==, 0);
  g_assert_false (linseed_job_render (job, 0, 0, 1, 1, fixture->result, STRIDE, NULL));
}

static gpointer
render_on_thread (gpointer fixture)
{
  guint8 *result = g_malloc ((gsize) STRIDE * HEIGHT);

  g_assert_true (render_all (fixture, recipes[3], ((Fixture *) fixture)->photo, result, NULL));
  return result;
}

static void
test_shared_engine (Fixture *fixture, gconstpointer unused)
{
  GThread *threads[4];

  linseed_engine_set_threads (fixture->engine, 3);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, render_on_thread, fixture);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    {
      g_autofree guint8 *result = g_thread_join (threads[i]);

      assert_result_is (fixture, result, recipes[3]);
    }
}

static void
test_bad_arguments (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (LinseedJob) job = new_job (fixture, "sobel", fixture->photo);
  guint8 *pixels = fixture->result;

  g_assert_false (linseed_job_render (job, -1, 0, 5, 5, pixels, STRIDE, NULL));
  g_assert_false (linseed_job_render (job, 0, 0, 0, 5, pixels, STRIDE, NULL));
  g_assert_false (linseed_job_render (job, 1, 0, WIDTH, 5, pixels, STRIDE, NULL));
  g_assert_false (linseed_job_render (job, 0, 1, 5, G_MAXINT, pixels, STRIDE, NULL));
  g_assert_false (linseed_job_render (job, 0, 0, 5, 5, pixels, 19, NULL));
  g_assert_null (
      linseed_image_new_from_memory (0, 1, 3, LINSEED_SAMPLE_U8, FALSE, pixels, 3, NULL));
  g_assert_null (
      linseed_image_new_from_memory (1, 1, 5, LINSEED_SAMPLE_U8, FALSE, pixels, 5, NULL));
  g_assert_null (
      linseed_image_new_from_memory (1, 2, 1, LINSEED_SAMPLE_U16, FALSE, pixels, 3, NULL));
  g_assert_null (
      linseed_image_new_generated (LINSEED_MAX_SIDE + 1, 1, 1, LINSEED_SAMPLE_U8, FALSE, NULL));
  g_assert_null (linseed_engine_new ("abacus", NULL));
}

static void
test_timing (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("sobel", NULL);
  g_autoptr (LinseedTiming) timing =
      linseed_timing_measure (fixture->engine, recipe, fixture->photo, 2, NULL);
  double fastest = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0);
  double slowest = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 1);

  g_assert_cmpfloat (fastest, >, 0);
  g_assert_cmpfloat (fastest, <=, slowest);
  g_assert_cmpfloat_with_epsilon (
      linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.5), (fastest + slowest) / 2,
      1e-9);
  g_assert_cmpfloat (linseed_timing_get_milliseconds (timing, LINSEED_PHASE_UPLOAD, 0.5), ==, -1);
}

static void
test_buffer_pool (Fixture *fixture, gconstpointer unused)
{
  guint8 *first = memset (ls_buffer_pool_take (1 << 20, NULL), 7, 1 << 20);
  guint8 *second = memset (ls_buffer_pool_take (1 << 20, NULL), 9, 1 << 20);

  ls_buffer_pool_give (first);
  g_assert_true (ls_buffer_pool_take (1 << 20, NULL) == first);
  g_assert_cmpint (first[0], ==, 7);
  g_assert_cmpint ((guintptr) first % 64, ==, 0);

  guint8 *third = ls_buffer_pool_take (1 << 20, NULL);

  g_assert_true (third != first && third != second);
  ls_buffer_pool_give (first);
  ls_buffer_pool_give (second);
  ls_buffer_pool_give (third);
}

LS_DEFINE_KERNEL (ls_focus_weight, LsFocusBlur, 1);

/* One less the first input's first channel. It claims to read that input within a margin. */
static const LsPass *
add_inversion (LsPlan *plan, int margin, const LsPass *first, const LsPass *second)
{
  LsFocusBlur settings = { .stencil.margins = { margin } };

  return ls_plan_stencil (plan, &ls_focus_weight_kernel, &settings.stencil, first->out,
                          LS_INPUTS (first, second));
}

/* The last pass pulls a plane's first reader far ahead of its second. */
static void
test_readers_out_of_step (Fixture *fixture, gconstpointer unused)
{
  float column[200], found[200];

  for (int y = 0; y < 200; y++)
    column[y] = (float) y;

  g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
      1, 200, 1, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_LINEAR, column, 4, NULL);
  g_autoptr (LsPlan) plan = ls_plan_new (image);
  const LsPass *shared = add_inversion (plan, 0, ls_plan_last (plan), NULL);
  const LsPass *early = add_inversion (plan, 0, shared, NULL);
  LsLimits limits = { 1, G_MAXUINT32, LS_ISA_BASELINE, LINSEED_MAX_SIDE, .tile_height = 4 };

  add_inversion (plan, 50, early, add_inversion (plan, 0, shared, early));

  g_autoptr (LsTiler) tiler = ls_tiler_new (ls_cpu_device (), plan, image, &limits);

  g_assert_true (ls_tiler_render (tiler, (LsRect){ 0, 0, 1, 200 }, (guint8 *) found, 4,
                                  &(LsProgress){ 0 }, NULL, NULL));
  for (int y = 0; y < 200; y++)
    g_assert_cmpfloat (found[y], ==, 1 - y);
}

#define ADD(path, test) g_test_add ("/jobs/" path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD ("bands-read-each-row-once-in-order", test_streaming);
  ADD ("requests-may-come-in-any-order", test_requests_in_any_order);
  ADD ("a-chain-equals-its-steps-one-by-one", test_chain_is_its_steps);
  ADD ("a-plane-is-kept-for-its-slowest-reader", test_readers_out_of_step);
  ADD ("a-large-blur-keeps-only-its-grids", test_large_blur_keeps_little);
  ADD ("a-refusal-names-a-size-that-is-enough", test_refusal_names_a_size_that_is_enough);
  ADD ("the-readers-error-reaches-the-caller", test_read_error);
  ADD ("progress-climbs-to-one", test_progress);
  ADD ("cancelling-stops-the-work", test_cancel);
  ADD ("threads-share-an-engine", test_shared_engine);
  ADD ("impossible-sizes-are-refused", test_bad_arguments);
  ADD ("timings-give-quantiles", test_timing);
  ADD ("memory-is-lent-again-but-to-one-at-a-time", test_buffer_pool);
  return g_test_run ();
}
