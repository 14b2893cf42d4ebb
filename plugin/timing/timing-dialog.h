/* Compare Timings. */
#pragma once

#include "plugin/host/host.h"
#include "report/timing/results.h"

/* Returns the last results, and replaces the recipe with the one that was edited. Over a filter's
 * dialog, given as the parent, it starts timing at once. No other thread may call GIMP meanwhile.
 */
Results *timing_dialog_run (GtkWidget *parent, HostItem item, LinseedRecipe **recipe);
