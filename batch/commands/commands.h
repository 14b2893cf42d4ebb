/* The commands other than a run of filters, one in each file here. */
#pragma once

#include "tasks/options.h"

BatchExit batch_bench (const BatchOptions *options);
BatchExit batch_stats (const BatchOptions *options);
BatchExit batch_sheet (const BatchOptions *options);
BatchExit batch_list_filters (const BatchOptions *options);
BatchExit batch_list_devices (const BatchOptions *options);
BatchExit batch_selftest (const BatchOptions *options);

/* An array that owns its BatchCells. */
GArray *batch_cells_new (void);
