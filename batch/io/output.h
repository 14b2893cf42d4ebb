/* A file that gets its name only when it is whole. */
#pragma once

#include "io/message.h"

typedef struct BatchOutput BatchOutput;

/* Makes the folders on the way. "-" is standard output, which also gets all or nothing. */
BatchOutput *batch_output_open (const char *path, gboolean replace, GError **error);
/* Writes into what is at the path, such as a pipe, when committed. */
BatchOutput *batch_output_open_stream (const char *path, GError **error);
/* For standard output, with no temporary file. */
BatchOutput *batch_output_open_in_memory (GError **error);
/* Lets no others read it who may not read the model, if that is an open plain file. */
void batch_output_restrict (BatchOutput *output, int model);
/* Open for reading and writing. */
int batch_output_get_fd (const BatchOutput *output);
/* These set the error to "cannot write PATH: the system's words" and return FALSE. */
gboolean batch_fail_to_write (const char *path, int number, GError **error);
gboolean batch_output_fail (const BatchOutput *output, int number, GError **error);
gboolean batch_output_commit (BatchOutput *output, GError **error);
/* Committing a file in two halves, which two processes may do. The first gives the temporary name;
 * the second removes that file if it fails. */
char *batch_output_seal (BatchOutput *output, GError **error);
gboolean batch_output_publish (const char *part, const char *path, gboolean replace,
                               GError **error);
/* Removes the file unless it was sealed. */
void batch_output_free (BatchOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchOutput, batch_output_free)

/* Says why the path may not be written, if something is in the way. */
gboolean batch_output_check (const char *path, gboolean replace, GError **error);

gboolean batch_output_is_temporary (const char *name);
/* Removes what a killed run left of these outputs. */
void batch_output_sweep (const GPtrArray *paths);
