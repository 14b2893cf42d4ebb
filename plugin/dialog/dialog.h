/* The dialog of every filter, and of Recipe. */
#pragma once

#include "plugin/host/host.h"
#include "plugin/host/last-values.h"

/* Lets the user change the values while previewing them on item. filter is NULL for Recipe.
 * Returns an engine on the chosen device, or NULL with LINSEED_ERROR_CANCELLED. */
LinseedEngine *dialog_run (const char *title, const LinseedFilter *filter, HostItem item,
                           LastValues *last, GError **error);
