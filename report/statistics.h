/* An image's statistics as a table and as JSON, for the command and for GIMP. */
#pragma once

#include "report/json.h"
#include "report/table.h"

#include <linseed.h>

typedef struct
{
  LinseedStats *stats;
  LinseedSample sample;
  LinseedLight light;
} Statistics;

void statistics_clear (Statistics *statistics);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Statistics, statistics_clear)

/* One line on the number of pixels and the kind of samples. */
char *statistics_describe (const Statistics *statistics);
/* A row for each channel. The last column is a small histogram in block characters. */
Table *statistics_to_table (const Statistics *statistics);
/* Adds device, sample, light, pixels and channels. */
void statistics_to_json (const Statistics *statistics, JsonObject *object);
