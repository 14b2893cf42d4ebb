#pragma once

#include "report/statistics.h"

/* Shows the figures and their histogram until the user closes it. subject says what was measured.
 */
void stats_dialog_run (const char *title, const char *subject, const Statistics *statistics);
