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

/* The worker process sends it by value, so each pointer needs its own code in worker.c. */
typedef struct
{
  BatchOutcome outcome;
  GError *error;
  BatchNotes notes;
  const LinseedDevice *device; /* only in the worker */
  const char *device_name;     /* only in the supervisor */
  char *temporary_path;        /* the finished output, still under its temporary name, or NULL */
  gboolean may_replace;        /* whether it may take the place of a file */
  int width, height, frames;
  int date_taken; /* YYYYMMDD, or 0 */
  double read_ms, filter_ms, total_ms;
} BatchResult;

/* Where an output lies, seen from its input. Records store these numbers. */
typedef enum
{
  BATCH_PLACED_ELSEWHERE,
  BATCH_PLACED_BESIDE, /* in the input's folder, or below it by --name */
  BATCH_PLACED_IN_PLACE,
} BatchPlacement;

typedef struct
{
  char *input;
  char *subfolder; /* where it was found, below the folder that was named; else "" */
  char *output;
  char *plain_output;              /* with --name, what it would be without; else NULL */
  char *focus_map;                 /* the path of this input's map, or NULL */
  const BatchFormat *input_format; /* NULL if it has failed or is a stream */
  const BatchFormat *format;       /* the output's */
  int spool;                       /* the input if it is open already, or -1 */
  gboolean in_folder;              /* found, not named */
  gboolean is_stream;              /* a pipe, whose pictures go to standard output as they come */
  BatchPlacement placement;
  guint64 bytes;
  gint64 modified; /* in seconds since 1970; 0 if the input cannot be opened */
  BatchResult result;
} BatchTask;

/* A picture in a format that is not read. */
typedef struct
{
  char *path;
  const char *kind;
} BatchUnread;

/* All the tasks of a run. */
typedef struct
{
  /* Of BatchTask. Those that are skipped or bound to fail have their outcome already. */
  GPtrArray *tasks;
  GArray *unread;        /* of BatchUnread, found in folders */
  guint passed_over;     /* files in folders that are not images */
  guint folders_unread;  /* for want of --recursive */
  guint folders_hidden;  /* with wastebaskets and folders of previews */
  guint earlier_results; /* found among the inputs by a run with --name */
  gboolean is_single;    /* one file was named, so there is nothing to sum up */
} BatchWorklist;
