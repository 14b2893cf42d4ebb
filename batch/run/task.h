/* One input, where it goes, and what became of it. */
#pragma once

#include "formats/format.h"
#include "image/note.h"

typedef enum
{
  BATCH_OUTCOME_PENDING, /* in a report: a dry run, or one that was stopped */
  BATCH_OUTCOME_WRITTEN,
  BATCH_OUTCOME_SKIPPED,
  BATCH_OUTCOME_FAILED,
  BATCH_OUTCOME_COUNT,
} BatchOutcome;

typedef struct
{
  BatchOutcome outcome;
  GError *error;
  BatchNotes notes;
  const LinseedDevice *device;
  int width, height, frames;
  int date_taken; /* YYYYMMDD, or 0 */
  double read_ms, filter_ms, total_ms;
} BatchResult;

typedef struct
{
  char *input;
  char *output;
  char *focus_map;           /* the path of this input's map, or NULL */
  const BatchFormat *format; /* the output's */
  int spool;                 /* a copy of an input that can be read only once, or -1 */
  gboolean in_folder;        /* found, not named */
  guint64 bytes;
  guint64 file_system, inode;
  BatchResult result;
} BatchTask;

BatchTask *batch_task_new (const char *input);
void batch_task_free (void *task);

/* All the tasks of a run. */
typedef struct
{
  /* Of BatchTask. Those that are skipped or bound to fail have their outcome already. */
  GPtrArray *tasks;
  guint passed_over;    /* files in folders that are not images */
  guint folders_unread; /* for want of --recursive */
  gboolean is_single;   /* one file was named, so there is nothing to sum up */
} BatchWorklist;
