/* Each thread takes the next frame from the pipe, filters it, waits for its turn and writes it. So
 * memory holds one frame and one result for each thread, however long the stream. */
#include "run/frames.h"

#include "io/input.h"
#include "run/engines.h"
#include "run/names.h"
#include "run/splitter.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

enum
{
  /* The most that Linux allows anyone. With the usual 64 KiB, the processes at the two ends of a
   * pipe take turns a hundred times for each frame. */
  PIPE_BYTES = 1 << 20,
};

typedef struct
{
  const BatchTask *task;
  const BatchJob *job;
  guint jobs;
  GRWLock resources; /* a frame that needs all the memory holds it for writing */

  GMutex reading;
  BatchSplitter *splitter;
  int frames_read;
  gboolean has_ended;

  GMutex writing;
  GCond turn_over;
  BatchResult total; /* its frames count those that are out */
  int pictures;      /* more than the frames if the stream is one animation */
} Stream;

typedef struct
{
  Stream *stream;
  guint index;
  gboolean is_first; /* for the first picture only */
  GThread *thread;
} Lane;

static BatchResult
convert_frame (const Lane *lane, int frame, BatchOutput **output)
{
  const BatchJob *job = lane->stream->job;
  BatchSlot *slot = &job->slot[lane->index];
  LinseedEngine *engine =
      g_array_index (job->engines, BatchEngine, lane->index % job->engines->len).engine;
  BatchTask task = *lane->stream->task;
  BatchResult result = { 0 };

  g_clear_pointer (output, batch_output_free);
  task.spool = frame;
  task.content = batch_format_identify (frame, task.input, &result.error);
  if (task.content != NULL)
    *output = lane->is_first ? batch_output_open ("-", FALSE, &result.error)
                             : batch_output_open_in_memory (&result.error);
  if (*output == NULL)
    return result;

  task.format = batch_task_choose_format (&task, job->options);
  batch_slot_enter (slot);
  result = batch_convert (&task, job->options, engine, *output, &slot->file);
  batch_slot_leave (slot);
  return result;
}

static BatchResult
convert_among_others (const Lane *lane, int frame, BatchOutput **output)
{
  Stream *stream = lane->stream;

  g_rw_lock_reader_lock (&stream->resources);
  BatchResult result = convert_frame (lane, frame, output);
  g_rw_lock_reader_unlock (&stream->resources);

  if (stream->jobs == 1 || !batch_error_is_shared (result.error))
    return result;

  g_error_free (result.error);
  g_rw_lock_writer_lock (&stream->resources);
  batch_engines_share (stream->job->engines, stream->job->options, 1);
  result = convert_frame (lane, frame, output);
  batch_engines_share (stream->job->engines, stream->job->options, stream->jobs);
  g_rw_lock_writer_unlock (&stream->resources);
  return result;
}

/* Returns the number of the frame, from 1, or 0 if there are no more. */
static int
read_frame (Stream *stream, int frame, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stream->reading);

  if (stream->has_ended)
    return 0;
  stream->has_ended = !batch_splitter_next (stream->splitter, frame, error);
  return stream->has_ended && *error == NULL ? 0 : ++stream->frames_read;
}

/* Takes the result's error. Returns whether the stream goes on. */
static gboolean
write_frame (Stream *stream, int number, BatchOutput *output, BatchResult *result)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stream->writing);
  BatchResult *total = &stream->total;

  while (total->error == NULL && total->frames != number - 1)
    g_cond_wait (&stream->turn_over, &stream->writing);
  g_cond_broadcast (&stream->turn_over);

  if (total->error != NULL)
    {
      g_clear_error (&result->error);
      return FALSE;
    }
  if (result->error != NULL || !batch_output_commit (output, &result->error))
    {
      total->error = result->error;
      return FALSE;
    }
  total->frames++;
  total->notes |= result->notes;
  total->device = result->device;
  total->width = result->width;
  total->height = result->height;
  total->read_ms += result->read_ms;
  total->filter_ms += result->filter_ms;
  stream->pictures += result->frames;
  g_atomic_int_set (&stream->job->slot->frames, total->frames);
  return TRUE;
}

static gboolean
filter_next (const Lane *lane, int frame)
{
  g_autoptr (BatchOutput) output = NULL;
  BatchResult result = { 0 };
  int number = read_frame (lane->stream, frame, &result.error);

  if (number == 0)
    return FALSE;
  if (result.error == NULL)
    result = convert_among_others (lane, frame, &output);
  return write_frame (lane->stream, number, output, &result);
}

static void *
run_lane (void *data)
{
  const Lane *lane = data;
  g_auto (BatchFd) frame = memfd_create ("linseed-frame", MFD_CLOEXEC);

  while (filter_next (lane, frame))
    continue;
  /* At the end or after a failure, no other lane need wait for the pipe. */
  batch_splitter_cancel (lane->stream->splitter);
  return NULL;
}

/* One lane more than the jobs keeps them busy while a frame is in the pipes. */
static void
filter_rest (Stream *stream)
{
  const BatchJob *job = stream->job;

  stream->jobs = batch_engines_count_jobs (job->options, job->engines->len);
  batch_engines_share (job->engines, job->options, stream->jobs);

  guint count = stream->jobs + (job->options->jobs == 0 && job->options->threads == 0);
  g_autofree Lane *lanes = g_new (Lane, count);

  for (guint i = 0; i < count; i++)
    {
      lanes[i] = (Lane){ stream, i };
      lanes[i].thread = g_thread_new ("linseed-frames", run_lane, &lanes[i]);
    }
  for (guint i = 0; i < count; i++)
    g_thread_join (lanes[i].thread);
}

BatchResult
batch_frames_filter (const BatchTask *task, const BatchJob *job)
{
  Stream stream = { task, job, .jobs = 1 };
  GError **error = &stream.total.error;
  gint64 start = g_get_monotonic_time ();
  g_auto (BatchFd) pipe = g_str_equal (task->input, "-") ? dup (STDIN_FILENO)
                                                         : open (task->input, O_RDONLY | O_CLOEXEC);
  if (pipe < 0)
    batch_fail_errno (error, errno, NULL);

  /* The first picture may be the only one, and larger than memory, so it has a file and all
   * threads. */
  g_auto (BatchFd) first = pipe >= 0 ? batch_open_nameless_file (error) : -1;
  g_autoptr (BatchSplitter) splitter = batch_splitter_new (pipe);

  stream.splitter = splitter;
  fcntl (pipe, F_SETPIPE_SZ, PIPE_BYTES);
  fcntl (STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
  if (first >= 0 && filter_next (&(Lane){ &stream, .is_first = TRUE }, first))
    filter_rest (&stream);

  if (*error != NULL && (stream.total.frames > 0 || batch_splitter_has_more (splitter)))
    {
      char *message = (*error)->message;

      (*error)->message = g_strdup_printf (_ ("frame %d: %s"), stream.total.frames + 1, message);
      g_free (message);
    }
  stream.total.outcome = *error == NULL ? BATCH_OUTCOME_WRITTEN : BATCH_OUTCOME_FAILED;
  stream.total.frames = stream.pictures;
  stream.total.total_ms = (double) (g_get_monotonic_time () - start) / 1000;
  return stream.total;
}
