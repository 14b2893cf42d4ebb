#include "devices/cpu/processor.h"

#include <math.h>
#include <sched.h>

#define MAX_PROCESSORS 8192

const char *
ls_isa_name (LsIsa isa)
{
  static const char *const names[LS_N_ISAS] = { "baseline", "avx2", "avx512" };

  return names[isa];
}

static LsIsa
widest_isa (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi")
      && __builtin_cpu_supports ("bmi2"))
    return __builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq")
                   && __builtin_cpu_supports ("avx512vl")
               ? LS_ISA_AVX512
               : LS_ISA_AVX2;
#endif
  return LS_ISA_BASELINE;
}

LsIsa
ls_best_isa (void)
{
  const char *cap = g_getenv ("LINSEED_ISA");
  LsIsa isa = LS_ISA_BASELINE;

  while (isa < widest_isa () && g_strcmp0 (cap, ls_isa_name (isa)) != 0)
    isa++;
  return isa;
}

static gpointer
read_quota (gpointer unused)
{
  return GUINT_TO_POINTER (ls_processor_quota ("/"));
}

guint
linseed_count_processors (void)
{
  static GOnce quota = G_ONCE_INIT;
  /* The system refuses a set that is smaller than its own. */
  cpu_set_t allowed[MAX_PROCESSORS / CPU_SETSIZE];

  /* GLib counts the machine's, but a cluster's scheduler grants a task only some. */
  guint count = sched_getaffinity (0, sizeof allowed, allowed) == 0
                    ? (guint) CPU_COUNT_S (sizeof allowed, allowed)
                    : g_get_num_processors ();

  return MIN (count, GPOINTER_TO_UINT (g_once (&quota, read_quota, NULL)));
}

/* Counted by reference, so that the caller need not wait for a helper that wakes too late. */
typedef struct
{
  guint count;
  LsTaskFunc run;
  gpointer data;
  int next, workers; /* atomic */
  GMutex lock;
  GCond changed;
  guint finished;
} Tasks;

static void
clear_tasks (gpointer data)
{
  Tasks *tasks = data;

  g_mutex_clear (&tasks->lock);
  g_cond_clear (&tasks->changed);
}

static gboolean
run_next (Tasks *tasks, guint worker)
{
  guint task = g_atomic_int_add (&tasks->next, 1);

  if (task >= tasks->count)
    return FALSE;
  tasks->run (task, worker, tasks->data);

  g_mutex_lock (&tasks->lock);
  tasks->finished++;
  g_cond_signal (&tasks->changed);
  g_mutex_unlock (&tasks->lock);
  return TRUE;
}

static void
help (gpointer data, gpointer unused)
{
  Tasks *tasks = data;
  guint worker = g_atomic_int_add (&tasks->workers, 1) + 1;

  while (run_next (tasks, worker))
    ;
  g_atomic_rc_box_release_full (tasks, clear_tasks);
}

static gpointer
new_pool (gpointer unused)
{
  return g_thread_pool_new (help, NULL, -1, FALSE, NULL);
}

gboolean
ls_run_tasks (guint count, guint threads, LsTaskFunc run, gpointer data, LsProgress *progress,
              double task_pixels, GError **error)
{
  static GOnce pool = G_ONCE_INIT;
  Tasks *tasks = g_atomic_rc_box_new0 (Tasks);
  gboolean going = TRUE;
  guint reported = 0;

  tasks->count = count;
  tasks->run = run;
  tasks->data = data;
  g_mutex_init (&tasks->lock);
  g_cond_init (&tasks->changed);
  for (guint i = 1; i < MIN (threads, count); i++)
    g_thread_pool_push (g_once (&pool, new_pool, NULL), g_atomic_rc_box_acquire (tasks), NULL);

  while (going && run_next (tasks, 0))
    if (progress != NULL)
      {
        guint started = MIN ((guint) g_atomic_int_get (&tasks->next), count);

        going = ls_progress_advance (progress, (started - reported) * task_pixels, error);
        reported = started;
      }

  /* Takes whatever is left, so that nobody starts it. */
  guint started = g_atomic_int_add (&tasks->next, (int) count);

  g_mutex_lock (&tasks->lock);
  while (tasks->finished < MIN (started, count))
    g_cond_wait (&tasks->changed, &tasks->lock);
  g_mutex_unlock (&tasks->lock);
  g_atomic_rc_box_release_full (tasks, clear_tasks);

  return going
         && (progress == NULL
             || ls_progress_advance (progress, (count - reported) * task_pixels, error));
}

/* Under a quota a process sees every processor. A thread for each would use up a period's time in
 * its first moments, and all would then stand still until the next. */

/* A file that cannot be read is an empty one. */
static char **
read_split (const char *folder, const char *name, const char *separator)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  return g_strsplit (g_file_get_contents (path, &text, NULL, NULL) ? text : "", separator, 0);
}

static double
read_number (const char *folder, const char *name, guint index)
{
  g_auto (GStrv) words = read_split (folder, name, " ");

  return index < g_strv_length (words) ? g_ascii_strtod (words[index], NULL) : 0;
}

/* No limit is written as "max" in version 2, and as -1 in version 1. */
static double
quota_in (const char *folder, gboolean unified)
{
  double time = read_number (folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  double period = time <= 0 ? 0
                  : unified ? read_number (folder, "cpu.max", 1)
                            : read_number (folder, "cpu.cfs_period_us", 0);

  return period > 0 ? time / period : INFINITY;
}

static gboolean
lists_cpu (const char *controllers)
{
  g_auto (GStrv) names = g_strsplit (controllers, ",", 0);

  return g_strv_contains ((const char *const *) names, "cpu");
}

/* Lines are NUMBER:CONTROLLERS:PATH, and that of version 2 names no controller. */
static char *
find_group (const char *root, gboolean unified)
{
  g_auto (GStrv) lines = read_split (root, "proc/self/cgroup", "\n");

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);

      if (g_strv_length (fields) == 3 && (unified ? *fields[1] == '\0' : lists_cpu (fields[1])))
        return g_strdup (fields[2]);
    }
  return NULL;
}

/* Each group on the way down from the mount point to the process's own may set a quota. A container
 * often has its own group, top, mounted there. */
static double
quota_under (const char *root, const char *mount_point, const char *top, gboolean unified)
{
  g_autofree char *group = find_group (root, unified);
  if (group == NULL || !g_str_has_prefix (group, top))
    return INFINITY;

  g_auto (GStrv) names = g_strsplit (group + strlen (top), "/", 0);
  g_autoptr (GString) folder = g_string_new (root);
  double least = quota_in (g_string_append (folder, mount_point)->str, unified);

  for (char **name = names; *name != NULL; name++)
    {
      g_string_append_printf (folder, "/%s", *name);
      least = fmin (least, quota_in (folder->str, unified));
    }
  return least;
}

guint
ls_processor_quota (const char *root)
{
  g_auto (GStrv) mounts = read_split (root, "proc/self/mountinfo", "\n");
  double least = G_MAXUINT;

  /* Lines are ID PARENT DEVICE TOP MOUNT-POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS. */
  for (char **mount = mounts; *mount != NULL; mount++)
    {
      g_auto (GStrv) fields = g_strsplit (*mount, " ", 0);
      guint count = g_strv_length (fields);
      if (count < 10)
        continue;

      gboolean unified = g_str_equal (fields[count - 3], "cgroup2");
      if (unified || (g_str_equal (fields[count - 3], "cgroup") && lists_cpu (fields[count - 1])))
        {
          g_autofree char *top = g_strcompress (fields[3]);
          g_autofree char *mount_point = g_strcompress (fields[4]);

          least = fmin (least, quota_under (root, mount_point, top, unified));
        }
    }
  return (guint) ceil (least);
}
