#include "run/task.h"

#include <unistd.h>

BatchTask *
batch_task_new (const char *input)
{
  BatchTask *task = g_new0 (BatchTask, 1);
  task->input = g_strdup (input);
  task->spool = -1;
  return task;
}

void
batch_task_free (void *task)
{
  BatchTask *self = task;

  if (self->spool >= 0)
    close (self->spool);
  g_clear_error (&self->result.error);
  g_free (self->input);
  g_free (self->output);
  g_free (self->focus_map);
  g_free (self);
}
