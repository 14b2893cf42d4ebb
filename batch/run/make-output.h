/* What the worker process does for one task. */
#pragma once

#include "run/worker.h"

/* Leaves an output that is a file as the result's part. A dry run only judges what exists. */
BatchResult batch_make_output (const BatchTask *task, const BatchWorkerContext *job);
/* Reads the date and the size, for --name. */
BatchResult batch_read_name_fields (const BatchTask *task, const BatchWorkerContext *job);
