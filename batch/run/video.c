/* Each thread takes the next frame from the pipe, filters it, waits for its turn and writes it. So
 * memory holds one frame and one result for each thread, however long the stream. */
#include "run/video.h"

#include "formats/splitter.h"
#include "io/input.h"
#include "tasks/engines.h"
#include "tasks/names.h"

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
  const BatchWorkerContext *job;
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
  GThread *thread;
  int frame; /* the file that holds it */
  BatchRawFrame raw;
  gboolean is_first; /* for the first picture only */

  /* The result is in the output or, if that is NULL, in the buffer. */
  BatchOutput *output;
  guint8 *buffer;
  gsize buffer_size;
} FrameThread;

static LinseedEngine *
get_engine (const FrameThread *self)
{
  GArray *engines = self->stream->job->engines;

  return g_array_index (engines, BatchEngine, self->index % engines->len).engine;
}

static gboolean
stays_raw (const FrameThread *self)
{
  const BatchOptions *options = self->stream->job->options;

  return self->raw.width > 0 && !self->is_first && options->extension == NULL
         && options->focus_map == NULL && options->result_flags[0] == '\0';
}

/* From PPM to PPM there is nothing to convert, and the copies on the usual way would take longer
 * than a quick filter does. */
static BatchResult
filter_raw (FrameThread *self)
{
  BatchResult result = { .width = self->raw.width, .height = self->raw.height, .frames = 1 };
  GError **error = &result.error;
  g_autofree char *header = g_strdup_printf ("P6\n%d %d\n255\n", result.width, result.height);
  gsize stride = (gsize) 3 * result.width, size = strlen (header) + stride * result.height;

  if (size != self->buffer_size)
    {
      g_free (self->buffer);
      self->buffer = g_try_malloc (size);
      self->buffer_size = self->buffer != NULL ? size : 0;
    }
  if (self->buffer == NULL)
    {
      batch_fail_errno (error, ENOMEM, NULL);
      return result;
    }

  g_autoptr (GBytes) file = batch_input_map (self->frame, error);
  if (file == NULL)
    return result;

  g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
      result.width, result.height, 3, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED,
      (const guint8 *) g_bytes_get_data (file, NULL) + self->raw.offset, stride, error);
  g_autoptr (LinseedJob) job =
      image != NULL
          ? linseed_job_new (get_engine (self), self->stream->job->options->recipe, image, error)
          : NULL;

  if (job == NULL
      || !linseed_job_render (job, 0, 0, result.width, result.height,
                              mempcpy (self->buffer, header, strlen (header)), stride, error))
    return result;
  result.device = linseed_job_get_device (job);
  result.notes = linseed_job_has_clipped (job) ? BATCH_NOTED (BATCH_NOTE_CLIPPED) : 0;
  result.filter_ms = linseed_job_get_milliseconds (job, LINSEED_PHASE_TOTAL);
  return result;
}

static BatchResult
convert_frame (FrameThread *self)
{
  const BatchWorkerContext *job = self->stream->job;
  BatchSlot *slot = &job->slot[self->index];
  BatchTask task = *self->stream->task;
  BatchResult result = { 0 };

  g_clear_pointer (&self->output, batch_output_free);
  if (stays_raw (self))
    return filter_raw (self);

  task.spool = self->frame;
  task.input_format = batch_format_identify (self->frame, task.input, &result.error);
  if (task.input_format != NULL)
    self->output = self->is_first ? batch_output_open ("-", FALSE, &result.error)
                                  : batch_output_open_in_memory (&result.error);
  if (self->output == NULL)
    return result;

  task.format = batch_task_choose_format (&task, job->options);
  batch_slot_enter (slot);
  result = batch_convert (&task, job->options, get_engine (self), self->output, &slot->file);
  batch_slot_leave (slot);
  return result;
}

static BatchResult
convert_among_others (FrameThread *self)
{
  Stream *stream = self->stream;

  g_rw_lock_reader_lock (&stream->resources);
  BatchResult result = convert_frame (self);
  g_rw_lock_reader_unlock (&stream->resources);

  if (stream->jobs == 1 || !batch_error_is_shared (result.error))
    return result;

  g_error_free (result.error);
  g_rw_lock_writer_lock (&stream->resources);
  batch_engines_share (stream->job->engines, stream->job->options, 1);
  result = convert_frame (self);
  batch_engines_share (stream->job->engines, stream->job->options, stream->jobs);
  g_rw_lock_writer_unlock (&stream->resources);
  return result;
}

/* Returns the number of the frame, from 1, or 0 if there are no more. */
static int
read_frame (FrameThread *self, GError **error)
{
  Stream *stream = self->stream;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stream->reading);

  if (stream->has_ended)
    return 0;
  stream->has_ended = !batch_splitter_next (stream->splitter, self->frame, error);
  self->raw = batch_splitter_get_raw (stream->splitter);
  return stream->has_ended && *error == NULL ? 0 : ++stream->frames_read;
}

static gboolean
send_result (const FrameThread *self, GError **error)
{
  if (self->output != NULL)
    return batch_output_commit (self->output, error);
  return batch_write_all (STDOUT_FILENO, self->buffer, self->buffer_size)
         || batch_fail_to_write ("-", errno, error);
}

/* Takes the result's error. Returns whether the stream goes on. */
static gboolean
write_frame (const FrameThread *self, int number, BatchResult *result)
{
  Stream *stream = self->stream;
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
  if (result->error != NULL || !send_result (self, &result->error))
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
filter_next (FrameThread *self)
{
  BatchResult result = { 0 };
  int number = read_frame (self, &result.error);

  if (number == 0)
    return FALSE;
  if (result.error == NULL)
    result = convert_among_others (self);

  gboolean goes_on = write_frame (self, number, &result);

  g_clear_pointer (&self->output, batch_output_free);
  return goes_on;
}

static void *
run_thread (void *data)
{
  FrameThread *self = data;

  while (filter_next (self))
    continue;
  g_free (self->buffer);
  close (self->frame);
  /* At the end or after a failure, no other thread need wait for the pipe. */
  batch_splitter_cancel (self->stream->splitter);
  return NULL;
}

/* One thread more than the jobs keeps them busy while a frame is in the pipes. */
static void
filter_rest (Stream *stream)
{
  const BatchWorkerContext *job = stream->job;

  stream->jobs = batch_engines_count_jobs (job->options, job->engines->len);
  batch_engines_share (job->engines, job->options, stream->jobs);

  guint count = stream->jobs + (job->options->jobs == 0 && job->options->threads == 0);
  g_autofree FrameThread *threads = g_new (FrameThread, count);

  for (guint i = 0; i < count; i++)
    {
      threads[i] = (FrameThread){ stream, i, .frame = memfd_create ("linseed-frame", MFD_CLOEXEC) };
      threads[i].thread = g_thread_new ("linseed-frames", run_thread, &threads[i]);
    }
  for (guint i = 0; i < count; i++)
    g_thread_join (threads[i].thread);
}

BatchResult
batch_filter_video (const BatchTask *task, const BatchWorkerContext *job)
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
  if (first >= 0 && filter_next (&(FrameThread){ &stream, .frame = first, .is_first = TRUE }))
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
