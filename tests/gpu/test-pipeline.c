/* How work is queued on a GPU, as the stand-in driver sees it. */
#include "stand-in/stand-in.h"
#include "support.h"

static const char *const schedules[] = { "", "hasty=uploads", "hasty=kernels" };

/* With pinned memory the host waits least, so only the streams keep the steps in order. */
static void
render_pinned (const Sample *sample, LinseedEngine *engine, int band)
{
  LsShape shape = sample->image->shape;
  LsLimits limits = ls_engine_get_limits (engine);
  guint8 *in =
      memcpy (linseed_pixels_new (engine, sample->size, NULL), sample->image->pixels, sample->size);
  guint8 *out = memset (linseed_pixels_new (engine, sample->size, NULL), 0, sample->size);
  g_autoptr (LinseedImage) image =
      linseed_image_new_from_memory (shape.width, shape.height, 4, LINSEED_SAMPLE_U8,
                                     LINSEED_LIGHT_ENCODED, in, sample->stride, NULL);

  limits.tile_height = band;

  g_autoptr (LinseedJob) job = ls_job_new (engine, sample->recipe, image, &limits, NULL);

  g_assert_true (
      linseed_job_render (job, 0, 0, shape.width, shape.height, out, sample->stride, NULL));
  g_assert_cmpmem (out, sample->size, sample->expected, sample->size);
  linseed_pixels_free (in);
  linseed_pixels_free (out);
}

static void
test_any_schedule (void)
{
  static const char *const recipes[] = { "sobel", "sobel --smooth 6",
                                         "gaussian-blur --sigma 9 then oil-paint --radius 2" };
  g_autoptr (LinseedEngine) engine = open_engine ("cuda");

  for (guint i = 0; i < G_N_ELEMENTS (recipes) * G_N_ELEMENTS (schedules); i++)
    {
      g_autoptr (Sample) sample = sample_new (recipes[i / G_N_ELEMENTS (schedules)], 50, 500);

      stand_in_set (schedules[i % G_N_ELEMENTS (schedules)]);
      render_pinned (sample, engine, 11);
      assert_renders_on (sample, engine, (Manner){ .band = 11 }, "cuda:0");
      assert_renders_on (sample, engine, (Manner){ TRUE, 11, 3 }, "cuda:0");
    }
}

/* An engine that has passed its known-answer test, with the counts at 0. */
static LinseedEngine *
open_warm_engine (const Sample *sample)
{
  LinseedEngine *engine = open_engine ("cuda");

  linseed_job_free (linseed_job_new (engine, sample->recipe, sample->image, NULL));
  stand_in_set ("");
  return engine;
}

static void
test_overlap (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel", 1024, 1024);
  g_autoptr (LinseedEngine) engine = open_warm_engine (sample);

  assert_renders_on (sample, engine, (Manner){ 0 }, "cuda:0");
  g_assert_cmpuint (stand_in_get_overlap (), >=, 2);
  stand_in_set ("");
  assert_renders_on (sample, engine, (Manner){ .streamed = TRUE }, "cuda:0");
  g_assert_cmpuint (stand_in_get_overlap (), >=, 2);
}

static void
test_chain_stays_on_device (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel then oil-paint then gaussian-blur", 90, 60);
  g_autoptr (LinseedEngine) engine = open_warm_engine (sample);

  assert_renders_on (sample, engine, (Manner){ 0 }, "cuda:0");
  g_assert_cmpuint (stand_in_count_calls ("cuLaunchKernel"), ==, 3);
  g_assert_cmpuint (stand_in_count_calls ("cuMemcpy2DAsync"), ==, 2);
}

static void
test_reuse (void)
{
  static const char *const slow[] = { "cuMemAlloc",       "cuMemHostAlloc",      "cuMemFree",
                                      "cuModuleLoadData", "cuModuleGetFunction", "cuStreamCreate",
                                      "cuEventCreate" };
  g_autoptr (Sample) sample = sample_new ("gaussian-blur --sigma 9 then sobel", 200, 300);
  g_autoptr (LinseedEngine) engine = open_engine ("cuda");

  assert_renders_on (sample, engine, (Manner){ .band = 32 }, "cuda:0");
  stand_in_set ("");
  assert_renders_on (sample, engine, (Manner){ .band = 32 }, "cuda:0");
  for (guint i = 0; i < G_N_ELEMENTS (slow); i++)
    g_assert_cmpuint (stand_in_count_calls (slow[i]), ==, 0);
}

static void
test_pinned_pixels (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel", 300, 300);
  LinseedEngine *engine = open_warm_engine (sample);

  render_pinned (sample, engine, 100);
  g_assert_cmpuint (stand_in_count_calls ("cuMemHostAlloc"), ==, 2);

  guint8 *pixels = linseed_pixels_new (engine, 100, NULL);

  linseed_engine_unref (engine);
  pixels[99] = 1;
  g_assert_cmpuint (stand_in_count_objects (), >, 0);
  linseed_pixels_free (pixels);
  g_assert_cmpuint (stand_in_count_objects (), ==, 0);
}

static void
test_pixels_without_pinning (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel", 300, 300);
  g_autoptr (LinseedEngine) cpu = open_engine ("cpu");
  g_autoptr (LinseedEngine) engine = open_warm_engine (sample);

  render_pinned (sample, cpu, 100);
  stand_in_set ("fail=cuMemHostAlloc");
  render_pinned (sample, engine, 100);
  g_assert_nonnull (stand_in_get_failed_call ());
}

static void
cancel_after_a_while (double fraction, void *job)
{
  if (stand_in_count_calls ("cuLaunchKernel") == 4)
    linseed_job_cancel (job);
}

/* One band of this is over a hundred blocks, and would keep the device for seconds. */
static void
test_cancel (void)
{
  g_autoptr (Sample) sample = sample_new ("oil-paint --radius 40 --levels 256", 4000, 256);
  g_autoptr (LinseedEngine) engine = open_warm_engine (sample);
  g_autoptr (LinseedJob) job = linseed_job_new (engine, sample->recipe, sample->image, NULL);
  g_autoptr (GError) error = NULL;

  linseed_job_set_progress (job, cancel_after_a_while, job);
  linseed_job_render (job, 0, 0, 4000, 256, sample->expected, sample->stride, &error);
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_CANCELLED);
  g_assert_cmpuint (stand_in_count_calls ("cuLaunchKernel"), ==, 4);
  g_assert_cmpuint (stand_in_get_largest_grid (), <=, 8);
}

static void
test_phases (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel", 100, 100);
  g_autoptr (LinseedEngine) engine = open_engine ("cuda");
  g_autoptr (LinseedTiming) timing =
      linseed_timing_measure (engine, sample->recipe, sample->image, 1, NULL);

  for (LinseedPhase phase = LINSEED_PHASE_UPLOAD; phase <= LINSEED_PHASE_DOWNLOAD; phase++)
    g_assert_cmpfloat (linseed_timing_get_milliseconds (timing, phase, 0.5), >, 0);
}

static gboolean
read_stripes (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
              GError **error)
{
  for (int row = 0; row < height; row++)
    memset ((guint8 *) pixels + row * stride, 255 - (y + row) / 3 % 23, (gsize) width * 4);
  return TRUE;
}

static void
test_hundred_megapixels (void)
{
  enum
  {
    SIDE = 10000
  };
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse ("sobel", NULL);
  g_autoptr (LinseedImage) image = linseed_image_new_from_reader (
      SIDE, SIDE, 4, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED, read_stripes, NULL, NULL);
  g_autoptr (LinseedEngine) cuda = open_engine ("cuda");
  g_autoptr (LinseedEngine) cpu = open_engine ("cpu");
  g_autoptr (LinseedJob) job = linseed_job_new (cuda, recipe, image, NULL);
  g_autoptr (LinseedJob) check = linseed_job_new (cpu, recipe, image, NULL);
  gsize stride = (gsize) SIDE * 4, size = stride * 1000;
  g_autofree guint8 *found = g_malloc (size), *expected = g_malloc (size);

  stand_in_set ("memory=134217728");
  for (int y = 0; y < SIDE; y += 1000)
    {
      g_assert_true (linseed_job_render (job, 0, y, SIDE, 1000, found, stride, NULL));
      g_assert_true (linseed_job_render (check, 0, y, SIDE, 1000, expected, stride, NULL));
      g_assert_cmpmem (found, size, expected, size);
    }
  stand_in_set ("");
}

static void
assert_refuses_block (Sample *sample, LinseedEngine *engine, int threads, const char *reason)
{
  g_autoptr (GError) error = NULL;

  ls_engine_set_block (engine, threads);
  stand_in_set ("");
  sample_render (sample, engine, (Manner){ 0 }, &error);
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE);
  assert_contains (error->message, reason);
}

static void
test_block_sizes (void)
{
  g_autoptr (Sample) sample = sample_new ("gaussian-blur --sigma 2 then sobel", 300, 40);
  g_autoptr (Sample) hungry = sample_new ("oilify --radius 2 --levels 128", 30, 20);
  g_autoptr (LinseedEngine) engine = open_warm_engine (sample);

  assert_refuses_block (sample, engine, 512, "at most 256 threads");
  assert_refuses_block (sample, engine, 8, "cannot lay out");
  assert_refuses_block (sample, engine, 33, "cannot lay out");
  g_assert_cmpuint (stand_in_get_largest_block (), ==, 0);
  assert_refuses_block (hungry, engine, 256, "shared memory");
  for (int threads = 32; threads <= 256; threads *= 2)
    {
      ls_engine_set_block (engine, threads);
      stand_in_set ("");
      assert_renders_on (sample, engine, (Manner){ 0 }, "cuda:0");
      g_assert_cmpuint (stand_in_get_largest_block (), ==, threads);
    }
}

static void
test_kernel_limit (void)
{
  g_autoptr (Sample) sample = sample_new ("gaussian-blur --sigma 2", 300, 40);
  g_autoptr (LinseedEngine) engine = open_engine ("cuda");

  stand_in_set ("threads=96");
  assert_renders_on (sample, engine, (Manner){ 0 }, "cuda:0");
  g_assert_cmpuint (stand_in_get_largest_block (), ==, 64);
  assert_refuses_block (sample, engine, 128, "at most 96 threads");
}

/* The fault comes after the test that earns the device its trust. */
static void
test_comparison_sees_wrong_pixels (void)
{
  g_autoptr (Sample) sample = sample_new ("sobel", 90, 60);

  for (int statistics = 0; statistics < 2; statistics++)
    {
      g_autoptr (LinseedComparison) comparison =
          linseed_comparison_new (statistics ? NULL : sample->recipe, 1, 0, 0);

      linseed_comparison_set_image (comparison, sample->image, 90, 60, NULL);
      for (int wrong = 0; wrong < 2; wrong++)
        {
          guint64 compared, differing;

          stand_in_set (wrong ? "wrong=1" : "");

          g_autoptr (LinseedTiming) timing =
              linseed_comparison_measure (comparison, "cuda", 0, 0, NULL);

          linseed_timing_get_agreement (timing, &compared, &differing);
          g_assert_cmpint (differing > 0, ==, wrong);
        }
    }
  stand_in_set ("");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pipeline/any-order-that-the-streams-allow-is-right", test_any_schedule);
  g_test_add_func ("/pipeline/uploads-run-ahead-of-downloads", test_overlap);
  g_test_add_func ("/pipeline/a-chain-is-copied-once-each-way", test_chain_stays_on_device);
  g_test_add_func ("/pipeline/a-second-job-allocates-and-loads-nothing", test_reuse);
  g_test_add_func ("/pipeline/pinned-pixels-are-not-staged-and-outlive-the-engine",
                   test_pinned_pixels);
  g_test_add_func ("/pipeline/pixels-that-cannot-be-pinned-are-ordinary",
                   test_pixels_without_pinning);
  g_test_add_func ("/pipeline/heavy-work-is-cut-up-so-that-cancel-stops-it", test_cancel);
  g_test_add_func ("/pipeline/a-block-size-is-used-or-refused", test_block_sizes);
  g_test_add_func ("/pipeline/blocks-keep-within-the-kernels-own-limit", test_kernel_limit);
  g_test_add_func ("/pipeline/a-comparison-sees-wrong-results", test_comparison_sees_wrong_pixels);
  g_test_add_func ("/pipeline/each-phase-is-timed", test_phases);
  g_test_add_func ("/pipeline/a-hundred-megapixels-fit-a-small-card", test_hundred_megapixels);
  return g_test_run ();
}
