#include "runner.h"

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
