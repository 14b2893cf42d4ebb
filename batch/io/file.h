/* File descriptors. */
#pragma once

#include <glib.h>
#include <unistd.h>

typedef int BatchFd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (BatchFd, close, -1)

BatchFd batch_open_nameless_file (GError **error);
/* These leave the cause in errno. */
gboolean batch_write_all (int fd, const void *bytes, gsize count);
gboolean batch_copy_all (int from, int to);
/* Whether the path leads to the file, pipe or terminal behind the descriptor. /dev/null, which any
 * number of outputs can share, does not count. */
gboolean batch_path_is_open_as (const char *path, int fd);
/* Neither is so of "-". A link takes a path even if it leads nowhere. */
gboolean batch_path_is_folder (const char *path);
gboolean batch_path_is_taken (const char *path);
