/* What the command line asks for. */
#pragma once

#include "io/message.h"

/* Strings point into the arguments. A number that was not given is 0. */
typedef struct
{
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
  const char *focus_map; /* a file, or a folder of them */
  guint64 memory;
  guint threads, jobs, quality, runs, shard, shards;
  guint decimals;
  gboolean has_decimals;
  gboolean recursive, overwrite, skip_existing, strip, dry_run, quiet, json, help, version;
} BatchOptions;
