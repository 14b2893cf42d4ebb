/* Hands tasks to the worker process, and starts another if that one crashes or hangs. The files
 * that were under way are then tried again one at a time, so that only the culprit fails. */
#pragma once

#include "run/progress.h"
#include "run/worker.h"

typedef struct BatchSupervisor BatchSupervisor;

/* Gets each task with its final result, in the supervisor's process. */
typedef void (*BatchFinishFunc) (BatchTask *task, void *data);

/* Takes on the tasks that are pending. Fails if the devices or libvips cannot be started. All work
 * ends at once when stop_fd can be read, unless that is -1. */
BatchSupervisor *batch_supervisor_new (const GPtrArray *tasks, const BatchOptions *options,
                                       BatchWorkFunc work, int stop_fd, GError **error);
/* Fails if no device is left. progress and finish may be NULL. */
gboolean batch_supervisor_run (BatchSupervisor *self, BatchProgress *progress,
                               BatchFinishFunc finish, void *data, GError **error);
void batch_supervisor_free (BatchSupervisor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchSupervisor, batch_supervisor_free)
