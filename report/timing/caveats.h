/* What a reader must know beside a report's figures, in whole sentences. */
#pragma once

#include "report/timing/results.h"

/* The work and the picture. */
char *caveats_title (const Results *results);
/* The machine and the version. */
char *caveats_subtitle (const Results *results);
/* Why a result has no times, or how its pixels differ; or NULL. */
char *caveats_trouble (const Results *results, const Measurement *result);
/* The devices, what was found, and how to read it. */
char **caveats_for_tables (const Results *results);
/* Only those that bear on what the plot shows, and that its legend does not hold. */
char **caveats_for_plot (const Results *results);
