/* The table of commands. */
#pragma once

#include "tasks/options.h"

/* What a command takes. */
typedef enum
{
  BATCH_TAKES_FILTERS = 1 << 0, /* a recipe spelled out */
  BATCH_TAKES_PRESET = 1 << 1,  /* a recipe by name */
  BATCH_TAKES_DEVICE = 1 << 2,
  BATCH_TAKES_FILES = 1 << 3,
  BATCH_TAKES_TIMING = 1 << 4,
  BATCH_TAKES_JSON = 1 << 5,
  BATCH_TAKES_RESULTS = 1 << 6,      /* of timings: where they come from and go */
  BATCH_TAKES_FOLDERS = 1 << 7,      /* and lists of inputs */
  BATCH_TAKES_RESULT_FLAGS = 1 << 8, /* which change what a file holds, so --resume compares them */
  BATCH_TAKES_FILTER_NAMES = 1 << 9, /* in place of inputs */
  BATCH_TAKES_OUTPUT = 1 << 10,
  BATCH_TAKES_CELLS = 1 << 11, /* any number of recipes, for a sheet */
} BatchTakes;

typedef struct
{
  const char *name; /* NULL for the command that starts with a filter */
  const char *usage;
  const char *help;
  BatchTakes takes;
  guint max_inputs;
  BatchExit (*run) (const BatchOptions *options);
} BatchCommand;

/* Ends with an entry that has no help. */
extern const BatchCommand batch_commands[];

/* A word that names no command starts the one that has no name. */
const BatchCommand *batch_command_find (const char *word);

/* For a NULL command, the overview. */
BatchExit batch_help (const BatchCommand *command, const BatchOptions *options);
