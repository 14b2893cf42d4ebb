/* The command line. GOption cannot read it: a setting belongs to the filter before it. */
#pragma once

#include "io/message.h"

typedef struct BatchOptions BatchOptions;

/* What a command takes. */
typedef enum
{
  BATCH_TAKES_FILTERS = 1 << 0, /* a recipe spelled out */
  BATCH_TAKES_PRESET = 1 << 1,  /* a recipe by name */
  BATCH_TAKES_DEVICE = 1 << 2,
  BATCH_TAKES_FILES = 1 << 3,
  BATCH_TAKES_TIMING = 1 << 4,
  BATCH_TAKES_JSON = 1 << 5,
  BATCH_TAKES_RESULTS = 1 << 6, /* of timings: where they come from and go */
  BATCH_TAKES_FOLDERS = 1 << 7, /* and lists of inputs */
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

/* What "run" makes of its argument: a recipe file or a preset. */
LinseedRecipe *batch_recipe_named (const char *name, GError **error);

/* Strings point into the arguments. A number that was not given is 0. */
struct BatchOptions
{
  const BatchCommand *command; /* NULL only with help or version */
  LinseedRecipe *recipe;
  GPtrArray *inputs;
  GPtrArray *devices;
  GArray *sizes, *blocks;
  GPtrArray *from; /* files of timings, to merge */
  const char *plot;
  double longest;
  gboolean csv, statistics; /* the second is "bench stats" */
  const char *output;
  const char *files_from;
  const char *extension; /* from --format */
  const char *report;
  guint64 memory;
  guint threads, jobs, quality, runs, shard, shards;
  guint decimals;
  gboolean has_decimals;
  gboolean recursive, overwrite, skip_existing, strip, dry_run, quiet, json, help, version;
};

BatchOptions *batch_options_parse (const char *const *words, GError **error);
void batch_options_free (BatchOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchOptions, batch_options_free)
