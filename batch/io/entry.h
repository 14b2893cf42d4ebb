/* A name in a folder, however a path spells it. Unlike an inode it stays the same while other
 * shards replace the file, and it need not exist. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 file_system, folder; /* the inode of the deepest folder on the way that exists */
  gsize rest;                  /* where the path goes on from that folder */
  char path[];
} BatchEntry;

/* Free it with g_free(). */
BatchEntry *batch_entry_new (const char *path);
/* The entry that a symbolic link names, or NULL if this is none. */
BatchEntry *batch_entry_follow (const BatchEntry *entry);
guint batch_entry_hash (const void *entry);
gboolean batch_entry_equal (const void *a, const void *b);
gboolean batch_paths_are_one_entry (const char *a, const char *b);
