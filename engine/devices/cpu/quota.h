/* The processor time that a container or a service manager allows the process. */
#pragma once

#include <glib.h>

/* The tightest quota on the process's control groups, of either version, in processors rounded up;
 * G_MAXUINT if there is none. root is "/" except in tests. */
guint ls_processor_quota (const char *root);
