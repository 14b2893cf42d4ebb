/* The controls for one step of a recipe, made from its filter's descriptor. */
#pragma once

#include "plugin/widgets/widgets.h"

#include <linseed.h>

typedef struct
{
  LinseedRecipe *recipe; /* changed in place */
  int width, height;     /* of the layer, which percentages refer to */
  GtkSizeGroup *labels;
  ChangedFunc changed;
  void *data;
} Editing;

/* What editing points to must outlive the widget. */
GtkWidget *settings_panel_new (const Editing *editing, guint step);
