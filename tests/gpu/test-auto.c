/* When "auto" starts a GPU, and when it uses one. */
#include "stand-in/stand-in.h"
#include "support.h"

/* Worth a few milliseconds on a GPU that is ready, and so far less than its start. */
static Sample *
new_modest_sample (void)
{
  return sample_new ("oil-paint --radius 2", 600, 600);
}

static LinseedEngine *
open_auto (void)
{
  LinseedEngine *engine = open_engine ("auto");

  linseed_engine_set_threads (engine, 1);
  return engine;
}

static void
wait_until_ready (LinseedEngine *engine, const Sample *sample)
{
  while (ls_cost_model_get_gpu (ls_engine_get_cost_model (engine), sample->recipe,
                                sample->image->shape.format)
         == NULL)
    {
      g_assert_cmpstr (linseed_engine_take_notice (engine), ==, NULL);
      g_usleep (1000);
    }
}

static void
test_light_work (void)
{
  g_autoptr (Sample) photo = sample_new ("gaussian-blur --sigma 1", 640, 480);
  g_autoptr (Sample) modest = new_modest_sample ();
  LinseedEngine *engine = open_auto ();

  stand_in_set ("");
  linseed_engine_expect_jobs (engine, 2);
  assert_renders_on (photo, engine, (Manner){ 0 }, "cpu");
  assert_renders_on (modest, engine, (Manner){ 0 }, "cpu");
  linseed_engine_unref (engine);
  g_assert_cmpuint (stand_in_count_calls (NULL), ==, 0);
}

static void
test_never_waits (void)
{
  g_autoptr (Sample) sample = new_modest_sample ();
  g_autoptr (Sample) tiny = sample_new ("oil-paint", 30, 30);
  g_autoptr (LinseedEngine) engine = open_auto ();

  stand_in_set ("held=1");
  linseed_engine_expect_jobs (engine, 10000);
  assert_renders_on (sample, engine, (Manner){ 0 }, "cpu");
  stand_in_set ("");
  wait_until_ready (engine, sample);
  assert_renders_on (sample, engine, (Manner){ 0 }, "cuda:0");
  assert_renders_on (tiny, engine, (Manner){ 0 }, "cpu");
}

static void
test_unannounced_jobs (void)
{
  g_autoptr (Sample) sample = new_modest_sample ();
  LinseedEngine *engine = open_auto ();

  stand_in_set ("fail=cuDevicePrimaryCtxRetain");
  for (int i = 0; i < 150; i++)
    assert_renders_on (sample, engine, (Manner){ 0 }, "cpu");
  linseed_engine_unref (engine);
  g_assert_cmpuint (stand_in_count_calls ("cuDevicePrimaryCtxRetain"), ==, 1);
}

static void
test_jobs_side_by_side (void)
{
  g_autoptr (Sample) sample = new_modest_sample ();
  LinseedEngine *engine = open_auto ();
  LinseedJob *others[7];

  stand_in_set ("");
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    others[i] = linseed_job_new (engine, sample->recipe, sample->image, NULL);
  for (int i = 0; i < 150; i++)
    assert_renders_on (sample, engine, (Manner){ 0 }, "cpu");
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    linseed_job_free (others[i]);
  linseed_engine_unref (engine);
  g_assert_cmpuint (stand_in_count_calls (NULL), ==, 0);
}

typedef struct
{
  LinseedEngine *engine;
  Sample *sample;
  gboolean started;
} Race;

static void
start_gpu_half_way (double fraction, void *data)
{
  Race *race = data;

  if (fraction < 0.5 || race->started)
    return;
  race->started = TRUE;
  stand_in_set ("");
  wait_until_ready (race->engine, race->sample);
}

static void
test_takes_over (void)
{
  g_autoptr (Sample) sample = new_modest_sample ();

  for (int streamed = FALSE; streamed <= TRUE; streamed++)
    {
      g_autoptr (LinseedEngine) engine = open_auto ();
      Race race = { engine, sample };

      stand_in_set ("held=1");
      linseed_engine_expect_jobs (engine, 10000);
      assert_renders_on (sample, engine, (Manner){ streamed, 64, 1, start_gpu_half_way, &race },
                         "cuda:0");
    }
}

/* A GPU needs more of the budget, and the rows kept for a fallback take some too. */
static void
test_tight_budget (void)
{
  g_autoptr (Sample) sample = sample_new ("oil-paint --radius 9 then sobel", 2000, 100);
  g_autoptr (LinseedEngine) cpu = open_engine ("cpu");
  g_autoptr (LinseedEngine) engine = open_eager_engine ();
  const char *device = NULL;

  stand_in_set ("");
  linseed_engine_set_threads (cpu, 1);
  linseed_engine_set_threads (engine, 1);
  for (guint64 budget = 16 << 20;; budget = budget * 3 / 4)
    {
      linseed_engine_set_memory (cpu, budget);
      linseed_engine_set_memory (engine, budget);
      if (sample_render (sample, cpu, (Manner){ .streamed = TRUE }, NULL) == NULL)
        break;

      gboolean is_first = device == NULL;

      device = sample_render (sample, engine, (Manner){ .streamed = TRUE }, NULL);
      g_assert_nonnull (device);
      g_assert_true (!is_first || g_str_equal (device, "cuda:0"));
    }
  g_assert_cmpstr (device, ==, "cpu");
  g_assert_null (linseed_engine_take_notice (engine));
}

static void
test_random_requests (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (LinseedEngine) engine = open_eager_engine ();
  g_autoptr (GError) error = NULL;

  stand_in_set ("");
  for (guint i = 0; i < 4 * LS_N_FORMATS; i++)
    {
      g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();

      ls_random_step (rand, recipe, ls_random_filter (rand), 30);

      g_autoptr (LinseedImage) image =
          ls_random_image (rand, ls_random_shape (rand, ls_format_at (i), recipe, 10000));

      ls_differential_test (rand, engine, LS_ISA_BASELINE, recipe, image, &error);
      g_assert_no_error (error);
    }
  g_assert_cmpuint (stand_in_count_calls ("cuLaunchKernel"), >, 0);
  g_assert_null (linseed_engine_take_notice (engine));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/auto/light-work-touches-no-driver", test_light_work);
  g_test_add_func ("/auto/the-processor-works-while-the-gpu-starts", test_never_waits);
  g_test_add_func ("/auto/enough-small-jobs-start-the-gpu-once", test_unannounced_jobs);
  g_test_add_func ("/auto/jobs-side-by-side-count-as-one-wait", test_jobs_side_by_side);
  g_test_add_func ("/auto/the-gpu-takes-over-in-mid-image", test_takes_over);
  g_test_add_func ("/auto/what-fits-the-budget-on-the-processor-is-never-refused",
                   test_tight_budget);
  g_test_add_func ("/auto/any-request-has-the-bytes-of-serial", test_random_requests);
  return g_test_run ();
}
