#include "engine.h"

#include "devices/processor.h"

/* A job takes only what its bands need; this is where it is refused. */
#define DEFAULT_MEMORY (G_GUINT64_CONSTANT (2) << 30)
#define MOST_THREADS 1024

struct LinseedEngine
{
  const LinseedDevice *device; /* NULL for "auto" */
  GMutex lock;
  guint threads;
  guint64 memory;
};

LinseedEngine *
linseed_engine_new (const char *device, GError **error)
{
  const LinseedDevice *found = NULL;

  if (device != NULL && !g_str_equal (device, "auto")
      && (found = ls_device_find (device, error)) == NULL)
    return NULL;

  LinseedEngine *engine = g_atomic_rc_box_new0 (LinseedEngine);

  engine->device = found;
  g_mutex_init (&engine->lock);
  return engine;
}

LinseedEngine *
linseed_engine_ref (LinseedEngine *engine)
{
  return g_atomic_rc_box_acquire (engine);
}

static void
clear_engine (gpointer engine)
{
  g_mutex_clear (&((LinseedEngine *) engine)->lock);
}

void
linseed_engine_unref (LinseedEngine *engine)
{
  g_atomic_rc_box_release_full (engine, clear_engine);
}

void
linseed_engine_set_threads (LinseedEngine *engine, guint threads)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&engine->lock);

  engine->threads = MIN (threads, MOST_THREADS);
}

void
linseed_engine_set_memory (LinseedEngine *engine, guint64 bytes)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&engine->lock);

  engine->memory = bytes;
}

LsLimits
ls_engine_get_limits (LinseedEngine *engine)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&engine->lock);

  return (LsLimits){
    .threads = engine->threads > 0 ? engine->threads : ls_count_processors (),
    .memory = engine->memory > 0 ? engine->memory : DEFAULT_MEMORY,
    .isa = ls_best_isa (),
    .tile_width = LINSEED_MAX_SIDE,
    .tile_height = LINSEED_MAX_SIDE,
  };
}

const LinseedDevice *
ls_engine_choose_device (LinseedEngine *engine, const LsPlan *plan)
{
  return engine->device != NULL ? engine->device : ls_cpu_device ();
}
