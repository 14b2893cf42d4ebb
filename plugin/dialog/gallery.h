/* Every preset as a thumbnail of the drawable. They are rendered on a thread of their own. */
#pragma once

#include "plugin/dialog/preset-bar.h"

/* Calls GIMP only now. The callbacks get data. */
GtkWidget *gallery_new (HostItem item, PresetCallbacks callbacks, void *data);
