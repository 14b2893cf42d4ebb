#include "engines.h"

#include <sched.h>

static void
clear_engine (void *entry)
{
  linseed_engine_unref (((BatchEngine *) entry)->engine);
}

static gboolean
add_engine (GArray *engines, const char *name, GError **error)
{
  for (guint i = 0; i < engines->len; i++)
    if (g_str_equal (g_array_index (engines, BatchEngine, i).name, name))
      return TRUE;

  BatchEngine entry = { name, linseed_engine_new (name, error) };
  if (entry.engine != NULL)
    g_array_append_val (engines, entry);
  return entry.engine != NULL;
}

/* Stops at an exact match, because listing further loads the GPU drivers. */
static gboolean
add_named (GArray *engines, const char *name, GError **error)
{
  g_autofree char *driver = g_strconcat (name, ":", NULL);
  const LinseedDevice *device;
  gboolean is_driver = FALSE;

  if (g_str_equal (name, "auto"))
    return add_engine (engines, name, error);

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    {
      const char *listed = linseed_device_get_name (device);
      if (g_str_equal (listed, name))
        break;
      if (!g_str_has_prefix (listed, driver) || linseed_device_get_problem (device) != NULL)
        continue;
      if (!add_engine (engines, listed, error))
        return FALSE;
      is_driver = TRUE;
    }
  return is_driver || add_engine (engines, name, error);
}

static gboolean
add_usable (GArray *engines, GError **error)
{
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    if (linseed_device_get_problem (device) == NULL
        && !add_engine (engines, linseed_device_get_name (device), error))
      return FALSE;
  return TRUE;
}

GArray *
batch_engines_open (const BatchOptions *options, BatchEnginesDefault otherwise, GError **error)
{
  g_autoptr (GArray) engines = g_array_new (FALSE, FALSE, sizeof (BatchEngine));
  g_array_set_clear_func (engines, clear_engine);

  for (guint i = 0; i < options->devices->len; i++)
    if (!add_named (engines, options->devices->pdata[i], error))
      return NULL;

  if (engines->len == 0
      && !(otherwise == BATCH_ENGINES_ALL ? add_usable (engines, error)
                                          : add_engine (engines, "auto", error)))
    return NULL;

  batch_engines_share (engines, options, 1);
  return g_steal_pointer (&engines);
}

void
batch_engines_share (GArray *engines, const BatchOptions *options, guint jobs)
{
  guint threads = MAX (1, batch_engines_count_threads (options) / jobs);

  for (guint i = 0; i < engines->len; i++)
    {
      LinseedEngine *engine = g_array_index (engines, BatchEngine, i).engine;
      linseed_engine_set_threads (engine, threads);
      linseed_engine_set_memory (engine, (options->memory + jobs - 1) / jobs);
    }
}

guint
batch_engines_count_threads (const BatchOptions *options)
{
  cpu_set_t allowed;

  if (options->threads > 0)
    return options->threads;
  return sched_getaffinity (0, sizeof allowed, &allowed) == 0 ? (guint) CPU_COUNT (&allowed)
                                                              : g_get_num_processors ();
}
