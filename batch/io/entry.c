#include "io/entry.h"

#include <sys/stat.h>

BatchEntry *
batch_entry_new (const char *path)
{
  gsize size = strlen (path) + 1;
  BatchEntry *entry = g_malloc0 (sizeof *entry + size);
  struct stat status;

  memcpy (entry->path, path, size);
  for (gsize length = size; length-- > 0;)
    {
      if (length > 0 && path[length - 1] != '/')
        continue;

      g_autofree char *folder = length > 0 ? g_strndup (path, length) : g_strdup (".");
      if (stat (folder, &status) == 0)
        {
          *entry = (BatchEntry){ status.st_dev, status.st_ino, length };
          break;
        }
    }
  return entry;
}

BatchEntry *
batch_entry_follow (const BatchEntry *entry)
{
  g_autofree char *target = g_file_read_link (entry->path, NULL);
  if (target == NULL)
    return NULL;

  g_autofree char *folder = g_path_get_dirname (entry->path);
  g_autofree char *path =
      g_build_filename (g_path_is_absolute (target) ? "" : folder, target, NULL);
  return batch_entry_new (path);
}

guint
batch_entry_hash (const void *entry)
{
  const BatchEntry *self = entry;
  g_autofree char *folded = g_ascii_strdown (self->path + self->rest, -1);

  return g_str_hash (folded) ^ (guint) self->folder;
}

gboolean
batch_entry_equal (const void *a, const void *b)
{
  const BatchEntry *first = a, *second = b;
  const char *name = first->path + first->rest, *other_name = second->path + second->rest;
  struct stat one, other;

  if (first->file_system != second->file_system || first->folder != second->folder)
    return FALSE;
  /* A memory card's file system takes either case. */
  return g_str_equal (name, other_name)
         || (g_ascii_strcasecmp (name, other_name) == 0 && lstat (first->path, &one) == 0
             && lstat (second->path, &other) == 0 && one.st_ino == other.st_ino
             && one.st_nlink == 1);
}

gboolean
batch_paths_are_one_entry (const char *a, const char *b)
{
  g_autofree BatchEntry *first = batch_entry_new (a), *second = batch_entry_new (b);

  return batch_entry_equal (first, second);
}
