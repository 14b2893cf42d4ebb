#include "devices/gpu/known-answer.h"

#include "common/pixel.h"
#include "devices/cpu/processor.h"
#include "plan/tiler.h"
#include "recipe/filter.h"

/* Wider than a block's strip, and a multiple of nothing. */
#define WIDTH 131
#define HEIGHT 13

/* Small and large sizes take different kernels. */
static const double sizes[] = { 0, 2, 9 };

static char *
test_key (const char *name, LsFormat format)
{
  return g_strdup_printf ("%s %d %d %d", name, format.sample, format.channels, format.linear);
}

gboolean
ls_gpu_has_passed (LsGpu *gpu, const char *name, LsFormat format)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gpu->lock);
  g_autofree char *key = test_key (name, format);

  return g_hash_table_contains (gpu->passed, key);
}

void
ls_gpu_note_passed (LsGpu *gpu, const char *name, LsFormat format)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gpu->lock);

  g_hash_table_add (gpu->passed, test_key (name, format));
}

gboolean
ls_known_answer_has_passed (LsGpu *gpu, const LinseedRecipe *recipe, LsFormat format)
{
  const LinseedFilter *filter;

  for (guint command = 0; (filter = linseed_recipe_filter_at (recipe, command)) != NULL; command++)
    if (!ls_gpu_has_passed (gpu, filter->name, format))
      return FALSE;
  return TRUE;
}

static LinseedImage *
new_image (LsFormat format)
{
  return ls_image_new_blank (WIDTH, HEIGHT, format.channels, format.sample, format.linear, NULL);
}

/* Grain on a slope: full-range noise would have edges everywhere, and clip them all to white.
 * Alpha climbs faster, since opaque pixels may take another way. */
LinseedImage *
ls_known_answer_new_image (LsFormat format)
{
  LinseedImage *image = new_image (format);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);

  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      {
        LsPixel pixel = { 0 };

        for (int c = 0; c < format.channels; c++)
          {
            double share = 0.8 * x / WIDTH + 0.2 * g_rand_double (rand);

            share = c < ls_colors (format) ? share : MIN (1.6 * share, 1);
            pixel.c[c] = ls_value_sample ((float) share * ls_full (format), format);
          }
        ls_store_pixel (&plane, x, y, pixel);
      }
  return image;
}

static gboolean
render (const LinseedDevice *device, const LsPlan *plan, const LinseedImage *image,
        LinseedImage *result, GError **error)
{
  LsLimits limits = { 1, G_MAXUINT32, ls_best_isa (), LINSEED_MAX_SIDE, LINSEED_MAX_SIDE };
  g_autoptr (LsTiler) tiler = ls_tiler_new (device, plan, image, &limits);
  double milliseconds[LS_N_PHASES] = { 0 };

  return ls_tiler_render (tiler, (LsRect){ 0, 0, WIDTH, HEIGHT }, result->owned, result->stride,
                          &(LsProgress){ 0 }, milliseconds, error);
}

/* The filter with every size at this many pixels, or at its default for 0. The largest size also
 * turns the switches on, since they may choose another kernel. */
static LsPlan *
plan_test (const LinseedFilter *filter, double size, const LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();

  linseed_recipe_append (recipe, filter->name, NULL);
  for (const LinseedSetting *setting = filter->settings; setting->name != NULL; setting++)
    if (setting->kind == LINSEED_SETTING_SIZE && size > 0)
      linseed_recipe_set_number (recipe, 0, setting->name, size, LINSEED_UNIT_PIXELS, NULL);
    else if (setting->kind == LINSEED_SETTING_SWITCH && size == sizes[G_N_ELEMENTS (sizes) - 1])
      linseed_recipe_set (recipe, 0, setting->name, "true", NULL);
  return ls_recipe_plan (recipe, image);
}

static gboolean
test_filter (LsGpu *gpu, const LinseedFilter *filter, LsFormat format, GError **error)
{
  g_autoptr (LinseedImage) input = ls_known_answer_new_image (format);
  g_autoptr (LinseedImage) expected = new_image (format);
  g_autoptr (LinseedImage) found = new_image (format);
  gboolean passed = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (sizes) && passed; i++)
    {
      g_autoptr (LsPlan) plan = plan_test (filter, sizes[i], input);

      passed = render (ls_cpu_device (), plan, input, expected, error)
               && render (&gpu->device, plan, input, found, error)
               && (ls_count_differences (expected, found) == 0
                   || ls_fail (error, LINSEED_ERROR_DEVICE,
                               /* TRANSLATORS: a device and a filter. */
                               _ ("%s gave wrong pixels in a test of %s; its driver may be faulty"),
                               gpu->device.name, filter->name));
    }
  return passed;
}

gboolean
ls_known_answer_test (LsGpu *gpu, const LinseedRecipe *recipe, LsFormat format, GError **error)
{
  const LinseedFilter *filter;

  for (guint command = 0; (filter = linseed_recipe_filter_at (recipe, command)) != NULL; command++)
    {
      if (ls_gpu_has_passed (gpu, filter->name, format))
        continue;
      if (!test_filter (gpu, filter, format, error))
        return FALSE;
      ls_gpu_note_passed (gpu, filter->name, format);
    }
  return TRUE;
}
