#include "run/progress.h"

#include "report/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum
{
  BAR_COLUMNS = 24,
};

static void
erase_bar (BatchProgress *progress)
{
  if (progress->bar_is_shown)
    fputs ("\r\033[K", stderr);
  progress->bar_is_shown = FALSE;
}

static guint
count_finished (const BatchProgress *progress)
{
  return progress->worklist->tasks->len - progress->counts[BATCH_OUTCOME_PENDING];
}

static void
say_notes (BatchProgress *progress, const BatchTask *task)
{
  for (BatchNote note = 0; note < BATCH_NOTE_COUNT; note++)
    if (task->result.notes & ~progress->notes_said & BATCH_NOTED (note))
      {
        erase_bar (progress);
        /* TRANSLATORS: a file's name, and what was lost or assumed. */
        batch_say (_ ("%s: note: %s"), task->input, batch_note_get_text (note));
      }
  progress->notes_said |= task->result.notes;
}

static void
count_task (BatchProgress *progress, const BatchTask *task)
{
  const BatchResult *result = &task->result;

  progress->counts[BATCH_OUTCOME_PENDING]--;
  progress->counts[result->outcome]++;
  if (result->outcome == BATCH_OUTCOME_FAILED)
    {
      erase_bar (progress);
      batch_say ("%s: %s", task->input, result->error->message);
    }
  if (result->outcome != BATCH_OUTCOME_WRITTEN || progress->options->quiet)
    return;

  if (!progress->has_bar && !progress->worklist->is_single)
    batch_say ("[%u/%u] %s -> %s", count_finished (progress), progress->worklist->tasks->len,
               task->input, task->output);
  say_notes (progress, task);
}

void
batch_progress_start (BatchProgress *progress, const BatchWorklist *worklist,
                      const BatchOptions *options)
{
  *progress = (BatchProgress){
    .worklist = worklist,
    .options = options,
    .has_bar =
        !options->quiet && isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0,
    .start = g_get_monotonic_time (),
    .counts[BATCH_OUTCOME_PENDING] = worklist->tasks->len,
  };

  batch_worklist_say_unread (worklist);
  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      const BatchTask *task = worklist->tasks->pdata[i];
      if (task->result.outcome == BATCH_OUTCOME_PENDING)
        progress->bytes += (double) task->bytes;
      else
        count_task (progress, task);
    }
}

void
batch_progress_finish_task (BatchProgress *progress, const BatchTask *task)
{
  const BatchResult *result = &task->result;

  /* Skipping takes next to no time. */
  if (result->outcome == BATCH_OUTCOME_SKIPPED)
    progress->bytes -= (double) task->bytes;
  else
    progress->bytes_done += (double) task->bytes;
  progress->megapixels += 1e-6 * result->width * result->height * result->frames;
  count_task (progress, task);
}

void
batch_progress_say (BatchProgress *progress, const char *line)
{
  if (progress != NULL)
    erase_bar (progress);
  batch_say ("%s", line);
}

double
batch_progress_get_seconds (const BatchProgress *progress)
{
  return (double) (g_get_monotonic_time () - progress->start) / G_USEC_PER_SEC;
}

static char *
format_duration (double seconds)
{
  int whole = (int) MIN (seconds + 0.5, G_MAXINT);

  return whole >= 3600 ? g_strdup_printf ("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60)
                       : g_strdup_printf ("%d:%02d", whole / 60, whole % 60);
}

static char *
format_bar (const BatchProgress *progress, double bytes, double megapixels)
{
  double seconds = batch_progress_get_seconds (progress);
  double share = CLAMP ((progress->bytes_done + bytes) / MAX (progress->bytes, 1), 0, 1);
  g_autofree char *filled = g_strnfill ((gsize) (share * BAR_COLUMNS), '#');
  g_autofree char *left =
      share > 0 ? format_duration (seconds * (1 - share) / share) : g_strdup ("-:--");

  /* TRANSLATORS: a bar, files done of all, megapixels a second, and a time. */
  return g_strdup_printf (_ ("[%-*s] %3d%%  %u/%u  %.1f MP/s  %s left"), BAR_COLUMNS, filled,
                          (int) (100 * share), count_finished (progress),
                          progress->worklist->tasks->len,
                          (progress->megapixels + megapixels) / seconds, left);
}

static char *
format_frames (const BatchProgress *progress, int frames)
{
  return g_strdup_printf (
      ngettext ("%d frame (%.1f a second)", "%d frames (%.1f a second)", frames), frames,
      frames / batch_progress_get_seconds (progress));
}

void
batch_progress_draw (BatchProgress *progress, double bytes, double megapixels, int frames)
{
  if (!progress->has_bar)
    return;

  g_autofree char *line =
      frames > 0 ? format_frames (progress, frames) : format_bar (progress, bytes, megapixels);

  /* A line that wrapped could not be erased. */
  struct winsize window;
  if (ioctl (STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
    line[text_fit (line, window.ws_col - 1)] = '\0';
  fprintf (stderr, "\r%s\033[K", line);
  progress->bar_is_shown = TRUE;
}

static void G_GNUC_PRINTF (3, 4) add_count (GString *summary, guint count, const char *format, ...)
{
  if (count == 0)
    return;

  va_list arguments;
  va_start (arguments, format);
  g_string_append (summary, ", ");
  g_string_append_vprintf (summary, format, arguments);
  va_end (arguments);
}

void
batch_progress_sum_up (BatchProgress *progress)
{
  const BatchWorklist *worklist = progress->worklist;
  guint pending = progress->counts[BATCH_OUTCOME_PENDING];
  guint written = progress->counts[BATCH_OUTCOME_WRITTEN];
  guint skipped = progress->counts[BATCH_OUTCOME_SKIPPED];
  guint failed = progress->counts[BATCH_OUTCOME_FAILED];
  gboolean stopped = pending > 0 && !progress->options->dry_run;
  double seconds = batch_progress_get_seconds (progress);
  g_autoptr (GString) summary = g_string_new (NULL);

  erase_bar (progress);
  if (progress->options->quiet)
    return;
  if (worklist->is_single && worklist->tasks->len == 1 && skipped == 0)
    {
      const BatchTask *task = worklist->tasks->pdata[0];
      g_autofree char *frames = format_frames (progress, task->result.frames);

      if (task->is_stream && written > 0 && task->result.frames > 1)
        batch_say ("%s", frames);
      return;
    }

  if (progress->options->dry_run)
    /* TRANSLATORS: this and the next few count files, and are joined with commas. */
    g_string_printf (summary, ngettext ("%u to write", "%u to write", pending), pending);
  else
    /* TRANSLATORS: MP/s is megapixels a second. */
    g_string_printf (
        summary,
        ngettext ("%u written in %.1f s (%.1f MP/s)", "%u written in %.1f s (%.1f MP/s)", written),
        written, seconds, progress->megapixels / MAX (seconds, 1e-6));
  add_count (summary, skipped,
             ngettext ("%u skipped as existing", "%u skipped as existing", skipped), skipped);
  add_count (summary, failed, ngettext ("%u failed", "%u failed", failed), failed);
  add_count (summary, worklist->unread->len,
             ngettext ("%u in a format that is not read", "%u in formats that are not read",
                       worklist->unread->len),
             worklist->unread->len);
  add_count (summary, worklist->passed_over,
             ngettext ("%u passed over as not images", "%u passed over as not images",
                       worklist->passed_over),
             worklist->passed_over);
  add_count (summary, worklist->folders_unread,
             ngettext ("%u subfolder left out (see --recursive)",
                       "%u subfolders left out (see --recursive)", worklist->folders_unread),
             worklist->folders_unread);
  add_count (summary, worklist->folders_hidden,
             ngettext ("%u hidden or system folder left out",
                       "%u hidden or system folders left out", worklist->folders_hidden),
             worklist->folders_hidden);
  add_count (summary, worklist->earlier_results,
             ngettext ("%u earlier result left out", "%u earlier results left out",
                       worklist->earlier_results),
             worklist->earlier_results);
  add_count (summary, stopped ? pending : 0, ngettext ("%u not done", "%u not done", pending),
             pending);
  if (stopped)
    /* TRANSLATORS: ends the list of counts. */
    g_string_append (summary, _ ("; --resume does the rest"));
  batch_say ("%s", summary->str);
}
