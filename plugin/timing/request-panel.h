/* The controls of Compare Timings: the filter with its settings, the devices and the view. */
#pragma once

#include "plugin/timing/request.h"

typedef struct RequestPanel RequestPanel;

/* It edits a copy of the recipe, and is freed with its widget. */
RequestPanel *request_panel_new (HostItem item, const LinseedRecipe *recipe);
GtkWidget *request_panel_get_widget (const RequestPanel *panel);
const LinseedRecipe *request_panel_get_recipe (const RequestPanel *panel);
/* NULL, with what the user must change, if the controls ask for nothing that can be timed. */
Request *request_panel_get_request (const RequestPanel *panel, const char **problem);
