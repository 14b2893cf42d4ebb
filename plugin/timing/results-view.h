/* A report in a dialog: its plot, its table and its notes. */
#pragma once

#include "plugin/widgets/widgets.h"
#include "report/timing/results.h"

/* Shows the hint until there are results. */
GtkWidget *results_view_new (const char *hint);
/* The results must last until the next call, or as long as the view. Call it whenever they change.
 */
void results_view_show (GtkWidget *widget, const Results *results);
