/* A whole recipe, as text and as a panel for each step. Changing either changes the other. */
#pragma once

#include "plugin/widgets/settings-panel.h"

/* Called while the text is no recipe; the last one that was stays in editing. */
typedef void (*MistakeFunc) (const char *message, void *data);

/* Typing replaces editing->recipe. */
GtkWidget *recipe_editor_new (Editing *editing, MistakeFunc mistaken);
