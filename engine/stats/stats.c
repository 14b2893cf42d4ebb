#include "stats/stats.h"

#include "common/stats/host.h"
#include "devices/gpu/known-answer.h"
#include "plan/tiler.h"
#include "stats/figures.h"

G_STATIC_ASSERT (LINSEED_HISTOGRAM_BINS == LS_BINS);

struct LinseedStats
{
  const LinseedDevice *device;
  double milliseconds[LS_N_PHASES];
  guint channels;
  LsFigures figures[4];
};

static const LsKernel kernel = { .settings_size = sizeof (LsStats), LS_ROUTINES (ls_stats) };

static LsPlan *
plan_tally (const LinseedImage *image, LinseedImage *mask)
{
  LsFormat format = image->shape.format;
  LsPlan *plan = ls_plan_new (image);
  const LsPass *pixels = ls_plan_last (plan);
  const LsPass *selection =
      mask != NULL ? ls_plan_add_source (plan, linseed_image_ref (mask), 0) : NULL;
  LsPass *pass = ls_plan_add (plan, &kernel, &(LsStats){ mask != NULL }, image->shape,
                              ls_input_around (pixels, 0, 0));

  pass->in[1] = ls_input_around (selection, 0, 0);
  pass->accumulator_size =
      (int) (offsetof (LsTally, parts)
             + sizeof (guint64) * ls_part_index (format, format.channels, 0, 0));
  return plan;
}

LinseedStats *
ls_stats_measure_on (const LinseedDevice *device, const LsLimits *limits, const LinseedImage *image,
                     LinseedImage *mask, LsProgress *progress, GError **error)
{
  LsShape shape = image->shape;
  g_autoptr (LsPlan) plan = plan_tally (image, mask);
  g_autofree LsTally *tally = g_new0 (LsTally, 1);
  g_autoptr (LsTiler) tiler = ls_tiler_new (device, plan, image, limits);
  g_autoptr (LinseedStats) stats = g_new0 (LinseedStats, 1);

  if (!ls_tiler_render (tiler, (LsRect){ 0, 0, shape.width, shape.height }, (guint8 *) tally, 0,
                        progress, stats->milliseconds, error))
    return NULL;
  stats->channels = shape.format.channels;
  for (guint c = 0; c < stats->channels; c++)
    ls_figures_init (&stats->figures[c], tally, shape.format, (int) c);
  return g_steal_pointer (&stats);
}

gboolean
ls_stats_equal (const LinseedStats *a, const LinseedStats *b)
{
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the very bits must agree
  return memcmp (a->figures, b->figures, sizeof a->figures) == 0;
}

/* The known-answer test of known-answer.h, for statistics. */
static gboolean
test_known_answer (LsGpu *gpu, const LsLimits *given, LsFormat format, GError **error)
{
  if (ls_gpu_has_passed (gpu, "stats", format))
    return TRUE;

  g_autoptr (LinseedImage) image = ls_known_answer_new_image (format);
  LsLimits limits = *given;

  limits.memory = G_MAXUINT32;

  g_autoptr (LinseedStats) expected =
      ls_stats_measure_on (ls_serial_device (), &limits, image, NULL, &(LsProgress){ 0 }, error);
  g_autoptr (LinseedStats) found =
      expected != NULL
          ? ls_stats_measure_on (&gpu->device, &limits, image, NULL, &(LsProgress){ 0 }, error)
          : NULL;

  if (found == NULL)
    return FALSE;
  if (!ls_stats_equal (expected, found))
    return ls_fail (error, LINSEED_ERROR_DEVICE,
                    _ ("%s gave wrong statistics in a test; its driver may be faulty"),
                    gpu->device.name);
  ls_gpu_note_passed (gpu, "stats", format);
  return TRUE;
}

static gboolean
check_mask (const LinseedImage *mask, LsShape image, GError **error)
{
  return mask == NULL
         || (mask->shape.width == image.width && mask->shape.height == image.height
             && linseed_image_get_pixel_size (mask) == 1)
         || ls_fail (error, LINSEED_ERROR_IMAGE,
                     _ ("a mask has the size of its image, and one channel of 8-bit samples"));
}

LinseedStats *
ls_stats_measure (LinseedEngine *engine, const LsLimits *limits, LinseedImage *image,
                  LinseedImage *mask, LsProgress *progress, GError **error)
{
  LsGpu *gpu = ls_engine_get_gpu (engine);
  const LinseedDevice *device = ls_engine_get_device (engine);
  double start = ls_milliseconds ();

  if (!check_mask (mask, image->shape, error)
      || (gpu != NULL && !test_known_answer (gpu, limits, image->shape.format, error)))
    return NULL;

  LinseedStats *stats = ls_stats_measure_on (gpu != NULL ? &gpu->device : device, limits, image,
                                             mask, progress, error);

  if (stats != NULL)
    {
      stats->device = device;
      stats->milliseconds[LINSEED_PHASE_TOTAL] = ls_milliseconds () - start;
    }
  return stats;
}

LinseedStats *
linseed_stats_measure (LinseedEngine *engine, LinseedImage *image, LinseedImage *mask,
                       LinseedContinueFunc progress, void *data, GError **error)
{
  LsLimits limits = ls_engine_get_limits (engine);

  return ls_stats_measure (engine, &limits, image, mask,
                           &(LsProgress){ .report = progress, .data = data }, error);
}

void
linseed_stats_free (LinseedStats *stats)
{
  g_free (stats);
}

guint
linseed_stats_get_channels (const LinseedStats *stats)
{
  return stats->channels;
}

guint64
linseed_stats_get_pixels (const LinseedStats *stats)
{
  return stats->figures[0].pixels;
}

double
linseed_stats_get (const LinseedStats *stats, guint channel, LinseedStatistic statistic)
{
  g_return_val_if_fail (channel < stats->channels, NAN);
  g_return_val_if_fail ((guint) statistic < G_N_ELEMENTS (stats->figures->values), NAN);

  return stats->figures[channel].values[statistic];
}

guint64
linseed_stats_get_exact_sum (const LinseedStats *stats, guint channel)
{
  g_return_val_if_fail (channel < stats->channels, 0);

  return stats->figures[channel].exact_sum;
}

const guint64 *
linseed_stats_get_histogram (const LinseedStats *stats, guint channel)
{
  g_return_val_if_fail (channel < stats->channels, NULL);

  return stats->figures[channel].histogram;
}

const LinseedDevice *
linseed_stats_get_device (const LinseedStats *stats)
{
  return stats->device;
}

double
linseed_stats_get_milliseconds (const LinseedStats *stats, LinseedPhase phase)
{
  g_return_val_if_fail ((guint) phase < G_N_ELEMENTS (stats->milliseconds), -1);

  return phase == LINSEED_PHASE_TOTAL || !stats->device->table->shares_memory
             ? stats->milliseconds[phase]
             : -1;
}
