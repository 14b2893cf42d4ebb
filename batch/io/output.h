/* A file that gets its name only when it is whole. */
#pragma once

#include "io/message.h"

typedef struct BatchOutput BatchOutput;

/* Makes the folders on the way. "-" is standard output, which also gets all or nothing. */
BatchOutput *batch_output_open (const char *path, gboolean replace, GError **error);
/* Writes into what is at the path, such as a pipe, when committed. */
BatchOutput *batch_output_open_stream (const char *path, GError **error);
/* Open for reading and writing. */
int batch_output_get_fd (const BatchOutput *output);
/* Sets the error to "cannot write PATH: the system's words" and returns FALSE. */
gboolean batch_output_fail (const BatchOutput *output, int number, GError **error);
gboolean batch_output_commit (BatchOutput *output, GError **error);
/* Removes the file unless it was committed. */
void batch_output_free (BatchOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchOutput, batch_output_free)

/* Says why the path may not be written, if something is in the way. */
gboolean batch_output_check (const char *path, gboolean replace, GError **error);

/* For a process that is about to end: removes all unfinished files. From then on, any other thread
 * that would open, commit or free one waits for ever. */
void batch_output_abandon_all (void);

gboolean batch_output_is_temporary (const char *name);
/* Removes what a killed run left of these outputs. */
void batch_output_sweep (const GPtrArray *paths);
