/* What main() can be asked to do. */
#pragma once

#include "options.h"

BatchExit batch_help (const BatchOptions *options);
BatchExit batch_run (const BatchOptions *options);
BatchExit batch_bench (const BatchOptions *options);
BatchExit batch_stats (const BatchOptions *options);
BatchExit batch_list_filters (const BatchOptions *options);
BatchExit batch_list_devices (const BatchOptions *options);
BatchExit batch_selftest (const BatchOptions *options);
