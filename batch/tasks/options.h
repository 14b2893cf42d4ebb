/* What the command line asks for. */
#pragma once

#include "convert/adapt.h"

#define BATCH_MAX_JOBS 1024

/* A picture on a contact sheet. */
typedef struct
{
  char *label;
  LinseedRecipe *recipe;
} BatchCell;

/* Constant strings point into the arguments. A number that was not given is 0. */
typedef struct
{
  LinseedRecipe *recipe;
  char *recipe_name;  /* the filters and presets that were named, joined by + */
  char *result_flags; /* those that change what is written, for the record of --resume */
  GArray *cells;      /* of BatchCell: the recipes that were named for a sheet */
  const char *vary;
  GPtrArray *inputs;
  GPtrArray *excludes;
  GPtrArray *devices;
  GArray *sizes, *blocks;
  GPtrArray *from; /* files of timings, to merge */
  const char *plot;
  double longest;
  gboolean csv, statistics; /* the second is "bench stats" */
  const char *output;
  gboolean writes_one_file; /* the output is a file or "-", and no folder */
  const char *name;         /* a template */
  const char *files_from;
  const char *extension; /* from --format */
  const char *report;
  const char *focus_map; /* a file, or a folder of them */
  guint64 memory;        /* never 0 */
  guint threads, jobs, quality, runs, shard, shards, timeout;
  guint decimals;
  gboolean has_decimals;
  BatchResize resize;
  BatchFinish finish;
  gboolean resume, keep_times;
  gboolean recursive, overwrite, skip_existing, dry_run, quiet, json, help, version;
} BatchOptions;
