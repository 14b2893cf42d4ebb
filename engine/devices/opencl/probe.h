/* Finds out whether code that is not ours would bring the process down. */
#pragma once

#include <glib.h>

/* Calls the function in a forked copy of the process. If that crashes, exits or hangs, returns the
 * last line that it printed, which may be empty. Otherwise, and if no copy can be made, returns
 * NULL. The copy has no other threads to release their locks, so the function must keep off GLib.
 */
char *ls_send_canary (void (*function) (void));
