/* --report */
#pragma once

#include "io/output.h"
#include "run/progress.h"

/* Finds out before any work whether the report can be written. */
gboolean batch_report_check (const BatchOptions *options, GError **error);
gboolean batch_report_write (const BatchProgress *progress, GError **error);
/* Whether it goes into a named pipe or a device. */
gboolean batch_report_awaits_reader (const BatchOptions *options);
