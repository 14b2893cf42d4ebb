/* A timing report as tables. Times are in milliseconds. */
#pragma once

#include "report/table.h"
#include "report/timing/results.h"

/* A row for each device and size. */
Table *table_of_devices (const Results *results);
/* A column for each block size, or NULL if none was tried. */
Table *table_of_blocks (const Results *results);
