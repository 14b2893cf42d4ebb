#pragma once

#include "convert/stream.h"
#include "run/options.h"
#include "run/task.h"

/* Reads, filters and writes one file. Any thread may call it. */
BatchResult batch_convert (const BatchTask *task, const BatchOptions *options,
                           LinseedEngine *engine, BatchGauge *gauge);
