#include "tasks/memory.h"

#include <sys/resource.h>
#include <unistd.h>

/* Text that is no positive number, such as "max" or Slurm's 0 for all, is no limit. */
static guint64
parse_limit (const char *text, guint64 unit)
{
  guint64 limit = text != NULL ? g_ascii_strtoull (text, NULL, 10) : 0;

  return limit > 0 && g_uint64_checked_mul (&limit, limit, unit) ? limit : G_MAXUINT64;
}

/* Each group up to the mount point may set one. A container's own group is mounted there. */
static guint64
limit_of_group (const char *mount_point, const char *group, const char *name)
{
  g_auto (GStrv) folders = g_strsplit (group, "/", 0);
  g_autoptr (GString) folder = g_string_new (mount_point);
  guint64 least = G_MAXUINT64;

  for (char **next = folders; *next != NULL; next++)
    {
      g_string_append_printf (folder, "%s/", *next);

      g_autofree char *path = g_strconcat (folder->str, name, NULL), *text = NULL;

      if (g_file_get_contents (path, &text, NULL, NULL))
        least = MIN (least, parse_limit (text, 1));
    }
  return least;
}

/* Lines are NUMBER:CONTROLLERS:PATH, and that of version 2 names no controller. */
static guint64
limit_of_control_groups (const char *root)
{
  g_autofree char *path = g_build_filename (root, "proc/self/cgroup", NULL), *text = NULL;
  g_auto (GStrv) lines =
      g_strsplit (g_file_get_contents (path, &text, NULL, NULL) ? text : "", "\n", 0);
  guint64 least = G_MAXUINT64;

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);

      if (g_strv_length (fields) < 3 || (*fields[1] != '\0' && !g_str_equal (fields[1], "memory")))
        continue;

      g_autofree char *mount_point = g_build_filename (root, "sys/fs/cgroup", fields[1], NULL);
      guint64 limit = limit_of_group (mount_point, fields[2],
                                      *fields[1] == '\0' ? "memory.max" : "memory.limit_in_bytes");

      least = MIN (least, limit);
    }
  return least;
}

/* Slurm does not always enforce it with a control group. */
static guint64
limit_of_slurm_job (void)
{
  guint64 processors = parse_limit (g_getenv ("SLURM_CPUS_ON_NODE"), 1 << 20);

  return MIN (parse_limit (g_getenv ("SLURM_MEM_PER_NODE"), 1 << 20),
              parse_limit (g_getenv ("SLURM_MEM_PER_CPU"), processors));
}

guint64
batch_memory_find_limit (const char *root)
{
  struct rlimit addresses = { RLIM_INFINITY }, data = { RLIM_INFINITY };

  getrlimit (RLIMIT_AS, &addresses);
  getrlimit (RLIMIT_DATA, &data);

  const guint64 limits[] = { addresses.rlim_cur, data.rlim_cur, limit_of_control_groups (root),
                             limit_of_slurm_job () };
  guint64 least = (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);

  for (gsize i = 0; i < G_N_ELEMENTS (limits); i++)
    least = MIN (least, limits[i]);
  return least;
}
