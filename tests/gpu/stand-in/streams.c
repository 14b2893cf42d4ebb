/* Streams and events. Work waits in its stream until the host, or work that must run, depends on
 * it, so a missing wait shows as wrong pixels. */
#include "inside.h"

/* The state of an event after one cuEventRecord(). */
typedef struct
{
  CUstream stream; /* NULL once it has been reached */
  gint64 microseconds;
} Mark;

typedef struct
{
  WorkKind kind;
  GDestroyNotify run;
  gpointer data;
  Mark *reaches, *awaits;
} Work;

struct CUstream_st
{
  GQueue work;
  gint64 microseconds; /* that its own work has taken */
};

struct CUevent_st
{
  Mark *mark;
};

static guint pending[DOWNLOAD + 1];

static void run_until (const Mark *mark);

static void
run_next (CUstream stream)
{
  g_autofree Work *work = g_queue_pop_head (&stream->work);

  if (work->awaits != NULL)
    {
      run_until (work->awaits);
      g_rc_box_release (work->awaits);
    }
  else if (work->reaches != NULL)
    {
      *work->reaches = (Mark){ NULL, stream->microseconds };
      g_rc_box_release (work->reaches);
    }
  else
    {
      get_backend ();

      gint64 start = g_get_monotonic_time ();

      work->run (work->data);
      stream->microseconds += g_get_monotonic_time () - start + 1;
      pending[work->kind]--;
    }
}

static void
run_until (const Mark *mark)
{
  while (mark->stream != NULL)
    run_next (mark->stream);
}

static void
run_all (CUstream stream)
{
  while (stream->work.length > 0)
    run_next (stream);
}

static void
append (CUstream stream, Work work)
{
  check_object (stream, STREAM);
  g_queue_push_tail (&stream->work, g_memdup2 (&work, sizeof work));
}

void
queue_work (CUstream stream, WorkKind kind, GDestroyNotify run, gpointer data)
{
  static const char *const names[] = { "uploads", "kernels", "downloads" };
  static guint overlap;

  append (stream, (Work){ kind, run, data });
  pending[kind]++;
  overlap = pending[DOWNLOAD] > 0 ? overlap + (kind == UPLOAD) : 0;
  note_maximum ("overlap", overlap);
  if (g_strcmp0 (get_text ("hasty"), names[kind]) == 0)
    run_all (stream);
}

CUresult
cuStreamCreate (CUstream *phStream, unsigned int Flags)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  REQUIRE (Flags == CU_STREAM_NON_BLOCKING);
  *phStream = new_object (STREAM, sizeof **phStream);
  return CUDA_SUCCESS;
}

CUresult
cuStreamSynchronize (CUstream hStream)
{
  BEGIN (NEEDS_CONTEXT);
  run_all (check_object (hStream, STREAM));
  return outcome;
}

CUresult
cuStreamDestroy (CUstream hStream)
{
  BEGIN (NEEDS_CONTEXT);
  /* CUDA would let such work go on, on memory that its owner thinks is free. */
  REQUIRE (((CUstream) check_object (hStream, STREAM))->work.length == 0);
  free_object (hStream, STREAM);
  return outcome;
}

static Mark *
mark_of (CUevent event)
{
  /* CUDA takes an event that was never recorded as done, which is never what was meant. */
  REQUIRE (((CUevent) check_object (event, EVENT))->mark != NULL);
  return event->mark;
}

CUresult
cuStreamWaitEvent (CUstream hStream, CUevent hEvent, unsigned int Flags)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  REQUIRE (Flags == 0);
  append (hStream, (Work){ .awaits = g_rc_box_acquire (mark_of (hEvent)) });
  return CUDA_SUCCESS;
}

CUresult
cuEventCreate (CUevent *phEvent, unsigned int Flags)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  REQUIRE ((Flags & ~CU_EVENT_BLOCKING_SYNC) == 0);
  *phEvent = new_object (EVENT, sizeof **phEvent);
  return CUDA_SUCCESS;
}

static void
forget_mark (CUevent event)
{
  check_object (event, EVENT);
  g_clear_pointer (&event->mark, g_rc_box_release);
}

CUresult
cuEventDestroy (CUevent hEvent)
{
  BEGIN (NEEDS_CONTEXT);
  forget_mark (hEvent);
  free_object (hEvent, EVENT);
  return outcome;
}

CUresult
cuEventRecord (CUevent hEvent, CUstream hStream)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  forget_mark (hEvent);
  hEvent->mark = g_rc_box_new0 (Mark);
  hEvent->mark->stream = hStream;
  append (hStream, (Work){ .reaches = g_rc_box_acquire (hEvent->mark) });
  return CUDA_SUCCESS;
}

CUresult
cuEventSynchronize (CUevent hEvent)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  run_until (mark_of (hEvent));
  return CUDA_SUCCESS;
}

/* The symbol that every driver has, and not the newer one that the header names. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime (float *milliseconds, CUevent start, CUevent end);

CUresult
cuEventElapsedTime (float *milliseconds, CUevent start, CUevent end)
{
  BEGIN_OR_FAIL (NEEDS_CONTEXT);
  REQUIRE (mark_of (start)->stream == NULL && mark_of (end)->stream == NULL);
  *milliseconds = (float) (end->mark->microseconds - start->mark->microseconds) / 1000;
  return CUDA_SUCCESS;
}
