/* Taking a report out of the dialog. */
#pragma once

#include "report/timing/results.h"
#include "widgets.h"

/* Asks for a file until one has been written or the user gives up. Returns its name, or NULL. */
char *export_to_file (GtkWidget *parent, const Results *results);
/* Shows the plot in a new image of GIMP's. */
void export_to_image (const Results *results);
