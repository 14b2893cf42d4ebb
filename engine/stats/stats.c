#include "stats/stats.h"

#include "devices/gpu/known-answer.h"
#include "selftest/differential.h"
#include "stats/figures.h"
#include "stats/reduce.h"

G_STATIC_ASSERT (LINSEED_HISTOGRAM_BINS == LS_BINS);

struct LinseedStats
{
  const LinseedDevice *device;
  double milliseconds[LS_N_PHASES];
  guint channels;
  LsFigures figures[4];
};

typedef struct
{
  LinseedContinueFunc go_on;
  void *data;
  LsProgress *progress;
} Asking;

static void
ask_to_continue (double fraction, void *data)
{
  const Asking *asking = data;

  if (!asking->go_on (fraction, asking->data))
    g_atomic_int_set (&asking->progress->cancelled, TRUE);
}

static LinseedStats *
measure (const LinseedDevice *device, const LsLimits *limits, const LinseedImage *image,
         const LinseedImage *mask, Asking asking, GError **error)
{
  g_autofree LsReduction *reduction = g_new0 (LsReduction, 1);

  reduction->image = image;
  reduction->mask = mask;
  reduction->limits = *limits;
  asking.progress = &reduction->progress;
  if (asking.go_on != NULL)
    reduction->progress = (LsProgress){ .report = ask_to_continue, .data = &asking };
  if (!ls_reduce (reduction, device, error))
    return NULL;

  LinseedStats *stats = g_new0 (LinseedStats, 1);

  memcpy (stats->milliseconds, reduction->milliseconds, sizeof stats->milliseconds);
  stats->channels = image->shape.format.channels;
  for (guint c = 0; c < stats->channels; c++)
    ls_figures_init (&stats->figures[c], &reduction->tally, image->shape.format, (int) c);
  return stats;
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

  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (LinseedImage) image = ls_random_image (rand, (LsShape){ format, 131, 13 });
  LsLimits limits = *given;

  limits.memory = G_MAXUINT32;

  g_autoptr (LinseedStats) expected =
      measure (ls_serial_device (), &limits, image, NULL, (Asking){ 0 }, error);
  g_autoptr (LinseedStats) found =
      expected != NULL ? measure (&gpu->device, &limits, image, NULL, (Asking){ 0 }, error) : NULL;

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
                  LinseedImage *mask, LinseedContinueFunc progress, void *data, GError **error)
{
  LsGpu *gpu = ls_engine_get_gpu (engine);
  const LinseedDevice *device = ls_engine_get_device (engine);
  double start = ls_milliseconds ();

  if (!check_mask (mask, image->shape, error)
      || (gpu != NULL && !test_known_answer (gpu, limits, image->shape.format, error)))
    return NULL;

  LinseedStats *stats = measure (gpu != NULL ? &gpu->device : device, limits, image, mask,
                                 (Asking){ progress, data }, error);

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

  return ls_stats_measure (engine, &limits, image, mask, progress, data, error);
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
