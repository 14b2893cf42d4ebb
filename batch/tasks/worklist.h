/* Finds the images among the inputs. */
#pragma once

#include "tasks/options.h"
#include "tasks/task.h"

/* The tasks have no outputs yet. */
BatchWorklist *batch_worklist_new (const BatchOptions *options, GError **error);
void batch_worklist_free (BatchWorklist *worklist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchWorklist, batch_worklist_free)

/* Removes each task whose place in the array is set. */
void batch_worklist_drop (BatchWorklist *worklist, const gboolean *dropped);
/* Prints a line for each picture that is in a format that is not read. */
void batch_worklist_say_unread (const BatchWorklist *worklist);
