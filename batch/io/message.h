/* Errors, and everything that is printed. */
#pragma once

#include "config.h"

#include "report/json.h"

#include <glib/gi18n.h>
#include <linseed.h>

#define BATCH_ERROR (batch_error_quark ())
GQuark batch_error_quark (void);

typedef enum
{
  BATCH_ERROR_USAGE,
  BATCH_ERROR_FAILED,
  /* Quotes libvips's one error buffer, so it is exact only if no other file was under way. */
  BATCH_ERROR_LIBVIPS,
} BatchError;

typedef enum
{
  BATCH_EXIT_DONE,
  BATCH_EXIT_FAILED,
  BATCH_EXIT_USAGE,
} BatchExit;

/* These set the error and return FALSE. batch_fail_errno() gives "NAME: the system's words", or
 * only the words if name is NULL. */
gboolean batch_fail (GError **error, BatchError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
gboolean batch_fail_errno (GError **error, int number, const char *name);
/* Says that the file is damaged or ends early, and returns FALSE. */
gboolean batch_fail_truncated (GError **error);

gboolean batch_error_is_usage (const GError *error);
/* The message, with the flag that is the way out of an engine's error. */
char *batch_error_explain (const GError *error);

/* Each prints one line, with whatever a terminal would act on spelled out as \xNN. batch_print()
 * writes to standard output; batch_say() to standard error, after the command's name. */
void batch_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
void batch_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Says the error and returns the exit status that it calls for. */
BatchExit batch_complain (const GError *error);

/* The output of --json. */
void batch_json_print (JsonObject *object);
/* Set a member to any bytes. A path that is not UTF-8 also gets KEY_base64. */
void batch_json_set_text (JsonObject *object, const char *key, const char *bytes);
void batch_json_set_path (JsonObject *object, const char *key, const char *path);
