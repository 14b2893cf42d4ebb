/* What an output was made from, for --resume.
 *
 * The record is an extended attribute of the output, set before the file gets its name, so neither
 * a signal nor another shard can part the two. Where the file system has no such attributes, it is
 * a line in a hidden folder beside the output, written ahead of the renaming. Either way it holds
 * nothing but digests. */
#pragma once

#include "tasks/options.h"
#include "tasks/task.h"

#define BATCH_RECORD_ATTRIBUTE "user.linseed"
#define BATCH_RECORD_FOLDER ".linseed-records"

typedef struct
{
  BatchPlacement placement;
  guint64 settings; /* Linseed's version, the recipe, the flags and the focus map */
  guint64 input;
  guint64 output;
} BatchRecord;

typedef enum
{
  BATCH_RECORD_NONE,    /* or the input has been put back in the output's place */
  BATCH_RECORD_CURRENT, /* the file is the output that the record states */
  BATCH_RECORD_CHANGED, /* it has been edited or written over; the record is the latest */
} BatchRecordMatch;

/* The record that the task's output should have, but for the output's own digest. */
gboolean batch_record_expect (const BatchTask *task, const BatchOptions *options, int input,
                              BatchRecord *record, GError **error);
BatchRecordMatch batch_record_find (const char *path, BatchRecord *record);
/* Returns whether the file at the path is an output that has not been changed since. */
gboolean batch_record_read (const char *path, BatchRecord *record);
/* Completes the record with the open output, which will get this path, and stores it. */
gboolean batch_record_write (BatchRecord *record, int output, const char *path,
                             gboolean may_use_folder, GError **error);
