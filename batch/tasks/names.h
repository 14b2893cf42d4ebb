/* The names of outputs and of focus maps. */
#pragma once

#include "tasks/options.h"
#include "tasks/task.h"

/* Checks the template of --name. */
gboolean batch_template_check (const char *template, GError **error);
/* Whether it takes a date or a size from each task's result. template may be NULL. */
gboolean batch_template_needs_headers (const char *template);

/* The format of the task's output; NULL if neither the flags nor the input tell. */
const BatchFormat *batch_task_choose_format (const BatchTask *task, const BatchOptions *options);
/* The path of its output, as the given number of the run. template may be NULL. */
char *batch_task_choose_output (const BatchTask *task, const BatchOptions *options,
                                const char *template, guint number, GError **error);

/* Gives each task its map, and fails those that have none. */
gboolean batch_tasks_find_focus_maps (const GPtrArray *tasks, const BatchOptions *options,
                                      GError **error);
