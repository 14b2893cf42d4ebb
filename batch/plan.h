/* From the inputs and OUTPUT to a list of tasks, before any work. */
#pragma once

#include "options.h"
#include "task.h"

typedef struct
{
  /* Of BatchTask. Those that are skipped or bound to fail have their outcome already. */
  GPtrArray *tasks;
  guint passed_over;    /* files in folders that are not images */
  guint folders_unread; /* for want of --recursive */
  gboolean is_single;   /* one file was named, so there is nothing to sum up */
} BatchPlan;

/* For a command that writes no files, the tasks have only their inputs. */
BatchPlan *batch_plan_new (const BatchOptions *options, GError **error);
void batch_plan_free (BatchPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchPlan, batch_plan_free)
