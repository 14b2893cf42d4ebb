/* What a run says on standard error. */
#pragma once

#include "tasks/worklist.h"

typedef struct
{
  const BatchWorklist *worklist;
  const BatchOptions *options;
  gboolean has_bar, bar_is_shown;
  gint64 start;
  guint counts[BATCH_OUTCOME_COUNT];
  BatchNotes notes_said;
  /* Work is reckoned in the inputs' bytes, since their pixels are not known beforehand. */
  double bytes, bytes_done;
  double megapixels;
} BatchProgress;

/* Also reports the tasks that the worklist has settled. */
void batch_progress_start (BatchProgress *progress, const BatchWorklist *worklist,
                           const BatchOptions *options);
void batch_progress_finish_task (BatchProgress *progress, const BatchTask *task);
/* Prints a line in place of the bar. progress may be NULL. */
void batch_progress_say (BatchProgress *progress, const char *line);
/* The amounts are those done of the files under way; frames are those of a stream. */
void batch_progress_draw (BatchProgress *progress, double bytes, double megapixels, int frames);
double batch_progress_get_seconds (const BatchProgress *progress);
void batch_progress_sum_up (BatchProgress *progress);
