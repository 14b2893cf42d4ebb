#include "config.h"

#include "plugin/timing/request.h"

#include "plugin/host/apply.h"
#include "plugin/host/drawable.h"
#include "plugin/timing/in-gimp.h"

#include <glib/gi18n-lib.h>

Request *
request_new (LinseedRecipe *recipe)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ recipe, g_ptr_array_new_with_free_func (g_free),
                        .sizes = g_array_new (FALSE, FALSE, sizeof (StudySize)),
                        .blocks = g_array_new (FALSE, FALSE, sizeof (guint)) };
  return request;
}

void
request_free (Request *request)
{
  linseed_recipe_free (request->recipe);
  g_ptr_array_unref (request->devices);
  g_array_unref (request->sizes);
  g_array_unref (request->blocks);
  g_free (request);
}

LinseedComparison *
request_new_comparison (const Request *request)
{
  return linseed_comparison_new (request->recipe, request->runs, 0, 0);
}

/* Sets pixels to the memory behind the image. */
static LinseedImage *
read_drawable (HostItem item, void **pixels, GError **error)
{
  if (!apply_check_present (&item, 1, error))
    return NULL;

  g_autoptr (Drawable) drawable = drawable_open (item);
  const Source *source = &drawable->source;
  PixelFormat format = source->format;
  gsize stride = (gsize) source->extent.width * babl_format_get_bytes_per_pixel (format.babl);

  if ((*pixels = g_try_malloc_n (source->extent.height, stride)) == NULL)
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY,
                   _ ("there is not enough memory for a copy of the layer"));
      return NULL;
    }
  gegl_buffer_get (source->buffer, &source->extent, 1, format.babl, *pixels, (int) stride,
                   GEGL_ABYSS_NONE);

  LinseedImage *image =
      linseed_image_new_from_memory (source->extent.width, source->extent.height, format.channels,
                                     format.sample, format.light, *pixels, stride, error);
  if (image != NULL && format.curve != NULL)
    linseed_image_set_curve (image, icc_curve_decode, format.curve);
  return image;
}

gboolean
request_run (const Request *request, HostItem item, LinseedComparison *comparison,
             StudyListener listener, GError **error)
{
  g_autofree void *pixels = NULL;
  g_autoptr (LinseedImage) image = read_drawable (item, &pixels, error);

  if (image == NULL)
    return FALSE;

  g_autofree char *name = gimp_item_get_name (item);
  g_auto (InGimp) in_gimp = { item, request->recipe };
  StudyExtra extras[IN_GIMP_MAX_EXTRAS];
  Study study = {
    .recipe = request->recipe,
    .image = image,
    .image_name = name,
    .devices = request->devices,
    .sizes = request->sizes,
    .blocks = request->blocks,
    .extras = extras,
    .n_extras = request->in_gimp ? in_gimp_list_extras (&in_gimp, extras) : 0,
    .longest = request->longest,
    .listener = listener,
  };

  return study_run (&study, comparison, error);
}

/* On a thread -----------------------------------------------------------------------------------
 */

struct Runner
{
  Request *request;
  HostItem item;
  StudyListener listener;
  RunnerEndFunc ended;
  LinseedComparison *comparison;
  GThread *thread;
  GAsyncQueue *events;
  GError *error;
};

typedef struct
{
  Measurement *result; /* NULL at the end */
  double fraction;     /* -1 for a result that was found */
} Event;

static void
event_free (void *data)
{
  Event *event = data;

  g_clear_pointer (&event->result, measurement_free);
  g_free (event);
}

static gboolean
deliver (void *data)
{
  Runner *runner = data;
  StudyListener listener = runner->listener;
  Event *event = g_async_queue_pop (runner->events);

  if (event->result == NULL)
    runner->ended (runner->error, listener.data);
  else if (event->fraction < 0)
    listener.found (g_steal_pointer (&event->result), listener.data);
  else
    listener.starting (event->result, event->fraction, listener.data);
  event_free (event);
  return G_SOURCE_REMOVE;
}

static void
post (Runner *runner, Event event)
{
  g_async_queue_push (runner->events, g_memdup2 (&event, sizeof event));
  g_idle_add (deliver, runner);
}

static void
on_starting (const Measurement *result, double fraction, void *runner)
{
  post (runner, (Event){ measurement_copy (result), fraction });
}

static void
on_found (Measurement *result, void *runner)
{
  post (runner, (Event){ result, -1 });
}

static void *
work (void *data)
{
  Runner *runner = data;

  request_run (runner->request, runner->item, runner->comparison,
               (StudyListener){ on_starting, on_found, runner }, &runner->error);
  post (runner, (Event){ 0 });
  return NULL;
}

Runner *
runner_new (Request *request, HostItem item, StudyListener listener, RunnerEndFunc ended)
{
  Runner *runner = g_new (Runner, 1);

  *runner = (Runner){ request,
                      item,
                      listener,
                      ended,
                      request_new_comparison (request),
                      .events = g_async_queue_new_full (event_free) };
  runner->thread = g_thread_new ("timings", work, runner);
  return runner;
}

void
runner_stop (Runner *runner)
{
  linseed_comparison_cancel (runner->comparison);
}

void
runner_free (Runner *runner)
{
  runner_stop (runner);
  g_thread_join (runner->thread);
  while (g_idle_remove_by_data (runner))
    continue;
  g_async_queue_unref (runner->events);
  linseed_comparison_free (runner->comparison);
  request_free (runner->request);
  g_clear_error (&runner->error);
  g_free (runner);
}
