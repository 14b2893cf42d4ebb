#include "auto/failover.h"

#include "auto/row-cache.h"
#include "devices/gpu/known-answer.h"
#include "plan/rings.h"
#include "plan/tiler.h"

/* A GPU that cannot hold bands this low is better left to the others that are using it. */
#define LEAST_BAND 8

struct LsRelay
{
  LsChooser *chooser; /* NULL unless under "auto" */
  LinseedRecipe *recipe;
  LsPlan *plan, *cpu_plan;
  const LinseedImage *image;
  LsLimits limits;

  LsTiler *tiler;
  const LinseedDevice *device;
  int band;

  /* The rest is for "auto". */
  LsRect next;      /* the request that would continue the last; its width is 0 if none does */
  gboolean invited; /* the GPU should take over these requests when it is ready */
  LsGpu *gpu;       /* which the tiler is on, or NULL */
  int gpu_band;     /* the limit on its bands, or 0 if it is of no use to this job */
  LsReplay *replay;
};

static LsProspect
prospect_of (const LsRelay *relay, double share)
{
  return (LsProspect){ relay->recipe, relay->plan, relay->limits.threads, share };
}

static LsTiler *
new_tiler (const LsRelay *relay, const LinseedDevice *device, const LinseedImage *image,
           const LsLimits *limits)
{
  return ls_tiler_new (device, device == ls_cpu_device () ? relay->cpu_plan : relay->plan, image,
                       limits);
}

/* Keeps the tiler that it has if the new one would not fit the budget. */
static gboolean
move_to (LsRelay *relay, LsGpu *gpu)
{
  LsLimits limits = relay->limits;
  const LinseedImage *image = relay->image;

  if (relay->replay != NULL)
    {
      LsShape shape = image->shape;
      LsRect middle = { 0, (shape.height - relay->band) / 2, shape.width, relay->band };
      /* The oldest rows are dropped only with all that were read with them. */
      guint64 rows = ls_plan_trace_back (relay->plan, middle).height + relay->band;
      guint64 kept =
          MIN (rows, (guint64) shape.height) * shape.width * ls_pixel_step (shape.format);

      limits.memory -= MIN (kept, limits.memory);
      image = ls_replay_get_image (relay->replay);
    }
  if (gpu != NULL)
    limits.tile_height = relay->gpu_band;

  g_autoptr (LsTiler) tiler =
      new_tiler (relay, gpu != NULL ? &gpu->device : ls_cpu_device (), image, &limits);

  if (limits.memory < relay->limits.memory / 2 || (relay->invited && !ls_tiler_fits (tiler)))
    return FALSE;
  ls_tiler_free (relay->tiler);
  relay->tiler = g_steal_pointer (&tiler);
  relay->gpu = gpu;
  relay->device = gpu != NULL ? gpu->listed : ls_cpu_device ();
  return TRUE;
}

LsRelay *
ls_relay_new (LinseedEngine *engine, const LinseedRecipe *recipe, const LinseedImage *image,
              const LsLimits *limits, GError **error)
{
  LsGpu *gpu = ls_engine_get_gpu (engine);

  if (gpu != NULL && !ls_gpu_earn_trust (gpu, recipe, image->shape.format, error))
    return NULL;

  LsRelay *relay = g_new (LsRelay, 1);

  *relay = (LsRelay){ ls_engine_get_chooser (engine),
                      linseed_recipe_copy (recipe),
                      ls_plan_new (recipe, image->shape),
                      ls_plan_new_for_cpu (recipe, image->shape),
                      image,
                      *limits,
                      .device = ls_engine_get_device (engine),
                      .gpu_band = limits->tile_height };

  LsProspect whole = prospect_of (relay, 1);

  if (relay->chooser != NULL)
    ls_chooser_announce (relay->chooser, &whole);
  relay->tiler = new_tiler (relay, gpu != NULL ? &gpu->device : relay->device, image, limits);
  relay->band = ls_tiler_get_band_height (relay->tiler);
  return relay;
}

void
ls_relay_free (LsRelay *relay)
{
  if (relay->chooser != NULL)
    ls_chooser_dismiss (relay->chooser);
  g_clear_pointer (&relay->tiler, ls_tiler_free);
  g_clear_pointer (&relay->replay, ls_replay_free);
  ls_plan_free (relay->plan);
  ls_plan_free (relay->cpu_plan);
  linseed_recipe_free (relay->recipe);
  g_free (relay);
}

int
ls_relay_get_band_height (LsRelay *relay)
{
  return relay->band;
}

const LsPlan *
ls_relay_get_plan (const LsRelay *relay)
{
  return relay->plan;
}

const LinseedDevice *
ls_relay_get_device (const LsRelay *relay)
{
  return relay->device;
}

/* Decides whether a GPU is wanted for this request and those that will continue it. */
static void
begin_run (LsRelay *relay, LsRect rect)
{
  LsShape shape = relay->image->shape;
  int rows = rect.width == shape.width ? shape.height - rect.y : rect.height;
  LsProspect prospect =
      prospect_of (relay, (double) rect.width * rows / shape.width / shape.height);

  relay->invited = relay->gpu_band > 0 && relay->plan->passes->len > 1
                   && ls_chooser_invite (relay->chooser, &prospect);
  if (!relay->invited && relay->gpu != NULL)
    move_to (relay, NULL);

  if (relay->invited && relay->image->read != NULL && relay->replay == NULL)
    {
      relay->replay = ls_replay_new (relay->image);
      if (!move_to (relay, NULL))
        {
          g_clear_pointer (&relay->replay, ls_replay_free);
          relay->invited = FALSE;
          relay->gpu_band = 0;
        }
    }
}

static void
leave_gpu (LsRelay *relay)
{
  relay->invited = FALSE;
  relay->gpu_band = 0;
  if (relay->gpu != NULL)
    move_to (relay, NULL);
}

static void
follow_chooser (LsRelay *relay)
{
  LsGpu *gpu = ls_chooser_get_gpu (relay->chooser, relay->recipe, relay->image->shape.format);

  if (gpu != relay->gpu && (gpu == NULL || !move_to (relay, gpu)))
    leave_gpu (relay);
}

static void
recover (LsRelay *relay, const GError *failure)
{
  if (g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_MEMORY))
    {
      relay->gpu_band = ls_tiler_get_band_height (relay->tiler) / 2;
      if (relay->gpu_band >= LEAST_BAND && move_to (relay, relay->gpu))
        return;
    }
  ls_chooser_report (relay->chooser, relay->gpu, failure);
  leave_gpu (relay);
}

static gboolean
render_piece (LsRelay *relay, LsRect rect, guint8 *pixels, gsize stride, LsWatch *watch,
              double *milliseconds, GError **error)
{
  for (;;)
    {
      g_autoptr (GError) failure = NULL;

      if (relay->replay != NULL)
        ls_replay_expect (relay->replay, ls_plan_trace_back (relay->plan, rect));
      if (ls_tiler_render (relay->tiler, rect, pixels, stride, watch, milliseconds, &failure))
        return TRUE;
      if (relay->gpu == NULL || g_atomic_int_get (&watch->cancelled)
          || (relay->replay != NULL && ls_replay_source_failed (relay->replay)))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      recover (relay, failure);
    }
}

gboolean
ls_relay_render (LsRelay *relay, LsRect rect, guint8 *pixels, gsize stride, LsWatch *watch,
                 double *milliseconds, GError **error)
{
  if (relay->chooser == NULL)
    return ls_tiler_render (relay->tiler, rect, pixels, stride, watch, milliseconds, error);

  if (rect.x != relay->next.x || rect.y != relay->next.y || rect.width != relay->next.width)
    begin_run (relay, rect);
  relay->next.width = 0;

  /* The device can change between pieces, and a replay holds the rows of only one. */
  for (int y = 0; y < rect.height;)
    {
      LsRect piece = { rect.x, rect.y + y, rect.width, rect.height - y };

      if (relay->invited)
        follow_chooser (relay);
      if (relay->replay != NULL || (relay->invited && relay->gpu == NULL))
        piece.height = MIN (piece.height, relay->band);
      watch->before = (double) y / rect.height;
      watch->after = (double) (rect.height - y - piece.height) / rect.height;
      if (!render_piece (relay, piece, pixels + y * stride, stride, watch, milliseconds, error))
        return FALSE;
      y += piece.height;
    }
  relay->next = (LsRect){ rect.x, rect.y + rect.height, rect.width };
  return TRUE;
}
