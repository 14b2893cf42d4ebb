#include "cli/commands.h"

#include "commands/commands.h"
#include "run/run.h"

const BatchCommand batch_commands[] = {
  /* TRANSLATORS: in usage lines translate only the words in capitals. */
  { NULL, N_ ("FILTER [SETTING...] [then FILTER [SETTING...]]... INPUT... -o OUTPUT"),
    N_ ("Filter files or folders"),
    BATCH_TAKES_FILTERS | BATCH_TAKES_DEVICE | BATCH_TAKES_OUTPUT | BATCH_TAKES_FILES
        | BATCH_TAKES_RESULT_FLAGS | BATCH_TAKES_FOLDERS,
    G_MAXUINT, batch_run },
  { "run", N_ ("run PRESET-OR-RECIPE-FILE INPUT... -o OUTPUT"),
    N_ ("Filter with a preset or a recipe file"),
    BATCH_TAKES_PRESET | BATCH_TAKES_DEVICE | BATCH_TAKES_OUTPUT | BATCH_TAKES_FILES
        | BATCH_TAKES_RESULT_FLAGS | BATCH_TAKES_FOLDERS,
    G_MAXUINT, batch_run },
  { "sheet", N_ ("sheet [PRESET-OR-FILTER [SETTING...]]... INPUT -o SHEET"),
    N_ ("Draw every preset, or those named, on a contact sheet"),
    BATCH_TAKES_CELLS | BATCH_TAKES_DEVICE | BATCH_TAKES_OUTPUT, 1, batch_sheet },
  { "bench", N_ ("bench FILTER [SETTING...] [then ...] [INPUT]"),
    N_ ("Time filters, or stats in their place, on each device"),
    BATCH_TAKES_FILTERS | BATCH_TAKES_DEVICE | BATCH_TAKES_TIMING | BATCH_TAKES_RESULTS
        | BATCH_TAKES_JSON,
    1, batch_bench },
  { "stats", N_ ("stats INPUT..."), N_ ("Print each channel's statistics and histogram"),
    BATCH_TAKES_DEVICE | BATCH_TAKES_FOLDERS | BATCH_TAKES_JSON, G_MAXUINT, batch_stats },
  { "filters", "filters", N_ ("List the filters and their settings"), BATCH_TAKES_JSON, 0,
    batch_list_filters },
  { "devices", "devices", N_ ("List the processors and GPUs"), BATCH_TAKES_JSON, 0,
    batch_list_devices },
  { "selftest", N_ ("selftest [FILTER...]"),
    N_ ("Compare each device's pixels with those of 'serial'"),
    BATCH_TAKES_FILTER_NAMES | BATCH_TAKES_DEVICE | BATCH_TAKES_JSON, G_MAXUINT, batch_selftest },
  { 0 },
};

const BatchCommand *
batch_command_find (const char *word)
{
  for (const BatchCommand *command = batch_commands; command->help != NULL; command++)
    if (g_strcmp0 (word, command->name) == 0)
      return command;
  return &batch_commands[0];
}
