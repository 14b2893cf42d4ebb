/* The descriptors' labels in the forms that GIMP wants. Free the results with g_free(). */
#pragma once

#include <linseed.h>

/* A label without its mnemonic. */
char *label_plain (const char *label);
/* A label for a menu entry that opens a dialog. */
char *label_for_menu (const char *label);

#define MENU_PATH "<Image>/Filters/Linseed"
