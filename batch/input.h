/* Opening inputs, and lists of them. */
#pragma once

#include "message.h"

#include <unistd.h>

typedef int BatchFd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (BatchFd, close, -1)

/* A descriptor that can be read at any offset, or -1. Standard input ("-") and pipes are first
 * copied to a nameless temporary file. */
BatchFd batch_input_open (const char *path, GError **error);
/* The file's content, of which only the parts that are looked at get read. */
GBytes *batch_input_map (int fd, GError **error);
/* Text as it is or, if it has a byte-order mark, as UTF-8 without one. */
GBytes *batch_input_decode (GBytes *file, GError **error);
/* The names in a --files-from list. */
GPtrArray *batch_input_read_list (const char *path, GError **error);

BatchFd batch_open_nameless_file (GError **error);
/* These leave the cause in errno. */
gboolean batch_write_all (int fd, const void *bytes, gsize count);
gboolean batch_copy_all (int from, int to);
