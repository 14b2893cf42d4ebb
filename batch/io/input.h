/* Opening inputs, and lists of them. */
#pragma once

#include "io/file.h"
#include "io/message.h"

/* A descriptor that can be read at any offset, or -1. Standard input ("-") and pipes are first
 * copied to a nameless temporary file. */
BatchFd batch_input_open (const char *path, GError **error);
/* The file's content, of which only the parts that are looked at get read. */
GBytes *batch_input_map (int fd, GError **error);
/* The text in a file, as UTF-8. */
char *batch_input_decode (GBytes *file, gsize *length, GError **error);
/* The names in a --files-from list. */
GPtrArray *batch_input_read_list (const char *path, GError **error);
