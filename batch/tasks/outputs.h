/* Gives each task its output, before any work, so that no result costs another file. */
#pragma once

#include "tasks/worklist.h"

/* Also keeps only this shard's tasks, and settles those that an existing file decides. */
gboolean batch_worklist_assign_outputs (BatchWorklist *worklist, const BatchOptions *options,
                                        GError **error);
