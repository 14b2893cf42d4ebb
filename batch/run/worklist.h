/* From the inputs and OUTPUT to a list of tasks, before any work. */
#pragma once

#include "run/options.h"
#include "run/task.h"

/* For a command that writes no files, the tasks have only their inputs. */
BatchWorklist *batch_worklist_new (const BatchOptions *options, GError **error);
void batch_worklist_free (BatchWorklist *worklist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchWorklist, batch_worklist_free)
