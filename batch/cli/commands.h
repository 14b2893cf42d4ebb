/* What main() can be asked to do. */
#pragma once

#include "run/options.h"

/* Ends with an entry that has no help. */
extern const BatchCommand batch_commands[];

/* A word that names no command starts the one that has no name. */
const BatchCommand *batch_command_find (const char *word);

BatchExit batch_help (const BatchOptions *options);
BatchExit batch_run (const BatchOptions *options);
BatchExit batch_bench (const BatchOptions *options);
BatchExit batch_stats (const BatchOptions *options);
BatchExit batch_list_filters (const BatchOptions *options);
BatchExit batch_list_devices (const BatchOptions *options);
BatchExit batch_selftest (const BatchOptions *options);
