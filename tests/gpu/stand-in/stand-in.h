/* A stand-in for libcuda.so.1, for tests. It runs the kernels' own source through OpenCL, and
 * aborts on anything that CUDA forbids or leaves undefined.
 *
 * Settings are "name=value,name=value", from the variable STAND_IN_CUDA or from stand_in_set():
 *
 *   devices, version, capability   what the driver reports (1, its header's, 90)
 *   units, shared, memory          multiprocessors, bytes for a block, bytes in all
 *   threads    the most in a block of the kernels that are loaded from now on
 *   hasty      "uploads" or "kernels": these run as early as CUDA allows. All else runs as late.
 *   fail       only calls of this name are counted by fail-at, which then defaults to 1
 *   fail-at    the call that fails, counted from now
 *   code       what it returns (999)
 *   fatal      1: all later work in the context fails too, as after a kernel's crash
 *   wrong      1: a bit of every download is flipped
 *   held       1: a context does not start until the next stand_in_set() */
#pragma once

#include <glib.h>

/* What is not named returns to its default. */
void stand_in_set (const char *text);
/* Since stand_in_set(): the calls of this name, or all for NULL. */
guint stand_in_count_calls (const char *name);
/* The call that has been made to fail since then, or NULL. */
const char *stand_in_get_failed_call (void);
/* Contexts, modules, memory, streams and events that exist. */
guint stand_in_count_objects (void);
/* Since stand_in_set(): the most uploads that were queued while a download had yet to run. */
guint stand_in_get_overlap (void);
/* Since stand_in_set(): the most blocks in one launch. */
guint stand_in_get_largest_grid (void);
/* Since stand_in_set(): the most threads in one block. */
guint stand_in_get_largest_block (void);
