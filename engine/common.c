#include "common.h"

#include <stdlib.h>
#include <time.h>

/* The library has no init call, and its labels must come translated in any host program. This file
 * is part of every one, however it links the engine. */
__attribute__ ((constructor)) static void
start (void)
{
  ls_bind_translations ();
}

const char *
linseed_version (void)
{
  return LINSEED_VERSION;
}

GQuark
linseed_error_quark (void)
{
  return g_quark_from_static_string ("linseed-error-quark");
}

gboolean
ls_fail (GError **error, LinseedError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (LINSEED_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}

gpointer
ls_allocate (guint64 size, GError **error)
{
  gpointer memory = NULL;

  if (size <= G_MAXSIZE && posix_memalign (&memory, 64, MAX (size, 1)) == 0)
    return memory;

  g_autofree char *amount = g_format_size_full (size, G_FORMAT_SIZE_IEC_UNITS);

  ls_fail (error, LINSEED_ERROR_MEMORY, _ ("the system has no %s of memory to spare"), amount);
  return NULL;
}

gboolean
ls_refuse_memory (guint64 needed, guint64 budget, GError **error)
{
  guint64 mebibytes = (needed + (1 << 20) - 1) >> 20;
  g_autofree char *need = g_format_size_full (mebibytes << 20, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *have = g_format_size_full (budget, G_FORMAT_SIZE_IEC_UNITS);

  return ls_fail (error, LINSEED_ERROR_MEMORY,
                  _ ("the work needs %s of memory, but may use only %s"), need, have);
}

double
ls_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}
