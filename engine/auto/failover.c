#include "auto/failover.h"

#include "auto/row-cache.h"
#include "devices/gpu/known-answer.h"
#include "plan/rings.h"
#include "plan/tiler.h"

/* A GPU that cannot hold bands this low is better left to the others that are using it. */
#define MIN_BAND 8

struct LsFailover
{
  LsCostModel *cost_model; /* NULL unless under "auto" */
  LinseedRecipe *recipe;
  LsPlan *plan, *cpu_plan;
  const LinseedImage *image;
  LsLimits limits;

  LsTiler *tiler;
  const LinseedDevice *device;
  int band;

  /* The rest is for "auto". */
  LsRect next;        /* the request that would continue the last; its width is 0 if none does */
  gboolean wants_gpu; /* the GPU should take over these requests when it is ready */
  LsGpu *gpu;         /* which the tiler is on, or NULL */
  int gpu_band;       /* the limit on its bands, or 0 if it is of no use to this job */
  LsRowCache *row_cache;
};

static LsWorkload
workload_of (const LsFailover *failover, double share)
{
  return (LsWorkload){ failover->recipe, failover->plan, failover->limits.threads, share };
}

static LsTiler *
new_tiler (const LsFailover *failover, const LinseedDevice *device, const LinseedImage *image,
           const LsLimits *limits)
{
  return ls_tiler_new (device, device == ls_cpu_device () ? failover->cpu_plan : failover->plan,
                       image, limits);
}

/* Keeps the tiler that it has if the new one would not fit the budget. */
static gboolean
move_to (LsFailover *failover, LsGpu *gpu)
{
  LsLimits limits = failover->limits;
  const LinseedImage *image = failover->image;

  if (failover->row_cache != NULL)
    {
      LsShape shape = image->shape;
      LsRect middle = { 0, (shape.height - failover->band) / 2, shape.width, failover->band };
      /* The oldest rows are dropped only with all that were read with them. */
      guint64 rows = ls_plan_trace_back (failover->plan, middle).height + failover->band;
      guint64 kept =
          MIN (rows, (guint64) shape.height) * shape.width * ls_pixel_stride (shape.format);

      limits.memory -= MIN (kept, limits.memory);
      image = ls_row_cache_get_image (failover->row_cache);
    }
  if (gpu != NULL)
    limits.tile_height = failover->gpu_band;

  g_autoptr (LsTiler) tiler =
      new_tiler (failover, gpu != NULL ? &gpu->device : ls_cpu_device (), image, &limits);

  if (limits.memory < failover->limits.memory / 2
      || (failover->wants_gpu && !ls_tiler_fits (tiler)))
    return FALSE;
  ls_tiler_free (failover->tiler);
  failover->tiler = g_steal_pointer (&tiler);
  failover->gpu = gpu;
  failover->device = gpu != NULL ? gpu->listed : ls_cpu_device ();
  return TRUE;
}

LsFailover *
ls_failover_new (LinseedEngine *engine, const LinseedRecipe *recipe, const LinseedImage *image,
                 const LsLimits *limits, GError **error)
{
  LsGpu *gpu = ls_engine_get_gpu (engine);

  if (gpu != NULL && !ls_known_answer_test (gpu, recipe, image->shape.format, error))
    return NULL;

  LsFailover *failover = g_new (LsFailover, 1);

  *failover = (LsFailover){ ls_engine_get_cost_model (engine),
                            linseed_recipe_copy (recipe),
                            ls_plan_new (recipe, image->shape),
                            ls_plan_new_for_cpu (recipe, image->shape),
                            image,
                            *limits,
                            .device = ls_engine_get_device (engine),
                            .gpu_band = limits->tile_height };

  LsWorkload whole = workload_of (failover, 1);

  if (failover->cost_model != NULL)
    ls_cost_model_add_job (failover->cost_model, &whole);
  failover->tiler =
      new_tiler (failover, gpu != NULL ? &gpu->device : failover->device, image, limits);
  failover->band = ls_tiler_get_band_height (failover->tiler);
  return failover;
}

void
ls_failover_free (LsFailover *failover)
{
  if (failover->cost_model != NULL)
    ls_cost_model_remove_job (failover->cost_model);
  g_clear_pointer (&failover->tiler, ls_tiler_free);
  g_clear_pointer (&failover->row_cache, ls_row_cache_free);
  ls_plan_free (failover->plan);
  ls_plan_free (failover->cpu_plan);
  linseed_recipe_free (failover->recipe);
  g_free (failover);
}

int
ls_failover_get_band_height (LsFailover *failover)
{
  return failover->band;
}

const LsPlan *
ls_failover_get_plan (const LsFailover *failover)
{
  return failover->plan;
}

const LinseedDevice *
ls_failover_get_device (const LsFailover *failover)
{
  return failover->device;
}

/* Decides whether a GPU is wanted for this request and those that will continue it. */
static void
begin_run (LsFailover *failover, LsRect rect)
{
  LsShape shape = failover->image->shape;
  int rows = rect.width == shape.width ? shape.height - rect.y : rect.height;
  LsWorkload workload =
      workload_of (failover, (double) rect.width * rows / shape.width / shape.height);

  failover->wants_gpu = failover->gpu_band > 0 && failover->plan->passes->len > 1
                        && ls_cost_model_should_use_gpu (failover->cost_model, &workload);
  if (!failover->wants_gpu && failover->gpu != NULL)
    move_to (failover, NULL);

  if (failover->wants_gpu && failover->image->read != NULL && failover->row_cache == NULL)
    {
      failover->row_cache = ls_row_cache_new (failover->image);
      if (!move_to (failover, NULL))
        {
          g_clear_pointer (&failover->row_cache, ls_row_cache_free);
          failover->wants_gpu = FALSE;
          failover->gpu_band = 0;
        }
    }
}

static void
leave_gpu (LsFailover *failover)
{
  failover->wants_gpu = FALSE;
  failover->gpu_band = 0;
  if (failover->gpu != NULL)
    move_to (failover, NULL);
}

static void
follow_cost_model (LsFailover *failover)
{
  LsGpu *gpu =
      ls_cost_model_get_gpu (failover->cost_model, failover->recipe, failover->image->shape.format);

  if (gpu != failover->gpu && (gpu == NULL || !move_to (failover, gpu)))
    leave_gpu (failover);
}

static void
recover (LsFailover *failover, const GError *failure)
{
  if (g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_MEMORY))
    {
      failover->gpu_band = ls_tiler_get_band_height (failover->tiler) / 2;
      if (failover->gpu_band >= MIN_BAND && move_to (failover, failover->gpu))
        return;
    }
  ls_cost_model_report (failover->cost_model, failover->gpu, failure);
  leave_gpu (failover);
}

static gboolean
render_piece (LsFailover *failover, LsRect rect, guint8 *pixels, gsize stride, LsProgress *progress,
              double *milliseconds, GError **error)
{
  for (;;)
    {
      g_autoptr (GError) failure = NULL;

      if (failover->row_cache != NULL)
        ls_row_cache_expect (failover->row_cache, ls_plan_trace_back (failover->plan, rect));
      if (ls_tiler_render (failover->tiler, rect, pixels, stride, progress, milliseconds, &failure))
        return TRUE;
      if (failover->gpu == NULL || g_atomic_int_get (&progress->cancelled)
          || (failover->row_cache != NULL && ls_row_cache_source_failed (failover->row_cache)))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      recover (failover, failure);
    }
}

gboolean
ls_failover_render (LsFailover *failover, LsRect rect, guint8 *pixels, gsize stride,
                    LsProgress *progress, double *milliseconds, GError **error)
{
  if (failover->cost_model == NULL)
    return ls_tiler_render (failover->tiler, rect, pixels, stride, progress, milliseconds, error);

  if (rect.x != failover->next.x || rect.y != failover->next.y
      || rect.width != failover->next.width)
    begin_run (failover, rect);
  failover->next.width = 0;

  /* The device can change between pieces, and the row cache holds the rows of only one. */
  for (int y = 0; y < rect.height;)
    {
      LsRect piece = { rect.x, rect.y + y, rect.width, rect.height - y };

      if (failover->wants_gpu)
        follow_cost_model (failover);
      if (failover->row_cache != NULL || (failover->wants_gpu && failover->gpu == NULL))
        piece.height = MIN (piece.height, failover->band);
      progress->before = (double) y / rect.height;
      progress->after = (double) (rect.height - y - piece.height) / rect.height;
      if (!render_piece (failover, piece, pixels + y * stride, stride, progress, milliseconds,
                         error))
        return FALSE;
      y += piece.height;
    }
  failover->next = (LsRect){ rect.x, rect.y + rect.height, rect.width };
  return TRUE;
}
