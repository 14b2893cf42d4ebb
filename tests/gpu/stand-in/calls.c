/* The stand-in's settings and failures, its devices and its contexts. */
#include "inside.h"

#include <string.h>

#define MAX_DEVICES 4
#define MAX_PUSHES 8

struct CUctx_st
{
  int retained;
  CUresult fatal;
  GHashTable *objects; /* to their kinds */
};

GMutex driver_lock;
static GCond settings_changed;
static GHashTable *settings, *counts;
static gint64 counted_to_fail;
static const char *failed_call;
static gboolean initialised;
static struct CUctx_st contexts[MAX_DEVICES];
static _Thread_local CUcontext stack[MAX_PUSHES];
static _Thread_local int pushes;

void
stand_in_set (const char *text)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&driver_lock);

  g_clear_pointer (&settings, g_hash_table_unref);
  g_clear_pointer (&counts, g_hash_table_unref);
  settings = g_uri_parse_params (text, -1, ",", G_URI_PARAMS_NONE, NULL);
  REQUIRE (settings != NULL);
  counts = g_hash_table_new (g_str_hash, g_str_equal);
  counted_to_fail = 0;
  failed_call = NULL;
  g_cond_broadcast (&settings_changed);
}

__attribute__ ((constructor)) static void
read_environment (void)
{
  stand_in_set (g_getenv ("STAND_IN_CUDA") != NULL ? g_getenv ("STAND_IN_CUDA") : "");
}

const char *
get_text (const char *setting)
{
  return g_hash_table_lookup (settings, setting);
}

gint64
get_number (const char *setting, gint64 fallback)
{
  return get_text (setting) != NULL ? g_ascii_strtoll (get_text (setting), NULL, 10) : fallback;
}

static guint
count_of (const char *what)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (counts, what));
}

void
note_maximum (const char *what, guint value)
{
  g_hash_table_insert (counts, (gpointer) what, GUINT_TO_POINTER (MAX (count_of (what), value)));
}

guint
stand_in_count_calls (const char *name)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&driver_lock);

  return count_of (name != NULL ? name : "all");
}

guint
stand_in_get_overlap (void)
{
  return stand_in_count_calls ("overlap");
}

guint
stand_in_get_largest_grid (void)
{
  return stand_in_count_calls ("grid");
}

guint
stand_in_get_largest_block (void)
{
  return stand_in_count_calls ("block");
}

const char *
stand_in_get_failed_call (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&driver_lock);

  return failed_call;
}

CUresult
begin_call (const char *symbol, Needs needs)
{
  g_autofree char *plain = g_strndup (symbol, strcspn (symbol, "_"));
  const char *name = g_intern_string (plain);
  const char *only = get_text ("fail");

  REQUIRE (needs == NEEDS_NOTHING || initialised);
  if (needs == NEEDS_CONTEXT && pushes == 0)
    g_error ("stand-in CUDA: %s was called with no current context", name);
  note_maximum (name, count_of (name) + 1);
  note_maximum ("all", count_of ("all") + 1);

  if ((only == NULL || g_str_equal (only, name))
      && ++counted_to_fail == get_number ("fail-at", only != NULL))
    {
      CUresult code = get_number ("code", CUDA_ERROR_UNKNOWN);

      failed_call = name;
      if (get_number ("fatal", 0) && pushes > 0)
        stack[pushes - 1]->fatal = code;
      return code;
    }
  return needs == NEEDS_CONTEXT ? stack[pushes - 1]->fatal : CUDA_SUCCESS;
}

gpointer
new_object (Kind kind, gsize size)
{
  gpointer object = g_malloc0 (size);

  g_hash_table_insert (stack[pushes - 1]->objects, object, GINT_TO_POINTER (kind));
  return object;
}

gpointer
check_object (gpointer object, Kind kind)
{
  REQUIRE (GPOINTER_TO_UINT (g_hash_table_lookup (stack[pushes - 1]->objects, object)) == kind);
  return object;
}

void
free_object (gpointer object, Kind kind)
{
  g_hash_table_remove (stack[pushes - 1]->objects, check_object (object, kind));
  g_free (object);
}

guint
stand_in_count_objects (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&driver_lock);
  guint count = pushes;

  for (CUcontext context = contexts; context < contexts + MAX_DEVICES; context++)
    count += context->retained + (context->objects ? g_hash_table_size (context->objects) : 0);
  return count;
}

static const struct
{
  CUresult code;
  const char *name, *message;
} errors[] = {
  { CUDA_ERROR_OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY", "the stand-in has no memory left" },
  { CUDA_ERROR_ILLEGAL_ADDRESS, "CUDA_ERROR_ILLEGAL_ADDRESS", "the stand-in has crashed" },
  { CUDA_ERROR_UNKNOWN, "CUDA_ERROR_UNKNOWN", "the stand-in was told to fail" },
};

static CUresult
describe_error (CUresult code, const char **text, gboolean by_name)
{
  *text = NULL;
  for (guint i = 0; i < G_N_ELEMENTS (errors); i++)
    if (errors[i].code == code)
      *text = by_name ? errors[i].name : errors[i].message;
  return *text != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult
cuGetErrorName (CUresult error, const char **pStr)
{
  return describe_error (error, pStr, TRUE);
}

CUresult
cuGetErrorString (CUresult error, const char **pStr)
{
  return describe_error (error, pStr, FALSE);
}

CUresult
cuInit (unsigned int Flags)
{
  BEGIN_OR_FAIL (NEEDS_NOTHING);
  REQUIRE (Flags == 0 && get_number ("devices", 1) <= MAX_DEVICES);
  initialised = get_number ("devices", 1) > 0;
  return initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult
cuDriverGetVersion (int *driverVersion)
{
  BEGIN_OR_FAIL (NEEDS_NOTHING);
  *driverVersion = (int) get_number ("version", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetCount (int *count)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  *count = (int) get_number ("devices", 1);
  return CUDA_SUCCESS;
}

/* A handle is not its ordinal, so that mixing them up shows. */
#define FIRST_HANDLE 100

static int
ordinal_of (CUdevice device)
{
  REQUIRE (device >= FIRST_HANDLE && device < FIRST_HANDLE + MAX_DEVICES);
  return device - FIRST_HANDLE;
}

CUresult
cuDeviceGet (CUdevice *device, int ordinal)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  REQUIRE (ordinal >= 0 && ordinal < get_number ("devices", 1));
  *device = FIRST_HANDLE + ordinal;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetName (char *name, int len, CUdevice dev)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  g_snprintf (name, len, "Stand-in %d for tests (not a GPU)", ordinal_of (dev));
  return CUDA_SUCCESS;
}

CUresult
cuDeviceTotalMem (size_t *bytes, CUdevice dev)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  ordinal_of (dev);
  *bytes = get_number ("memory", 1 << 30);
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetAttribute (int *pi, CUdevice_attribute attrib, CUdevice dev)
{
  BEGIN_OR_FAIL (NEEDS_INIT);

  /* Only the first card takes the setting, so that an old one can sit beside a new one. */
  int capability = ordinal_of (dev) == 0 ? (int) get_number ("capability", 90) : 90;

  switch (attrib)
    {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      *pi = capability / 10;
      break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      *pi = capability % 10;
      break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      *pi = (int) get_number ("units", 2);
      break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      *pi = (int) get_number ("shared", 227 << 10);
      break;
    default:
      g_error ("stand-in CUDA: attribute %d is not known", attrib);
    }
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRetain (CUcontext *pctx, CUdevice dev)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  while (get_number ("held", 0))
    g_cond_wait (&settings_changed, &driver_lock);
  *pctx = &contexts[ordinal_of (dev)];
  if ((*pctx)->retained++ == 0)
    (*pctx)->objects = g_hash_table_new (NULL, NULL);
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRelease (CUdevice dev)
{
  BEGIN (NEEDS_INIT);

  CUcontext context = &contexts[ordinal_of (dev)];

  REQUIRE (context->retained > 0);
  if (--context->retained == 0)
    {
      if (g_hash_table_size (context->objects) > 0)
        g_error ("stand-in CUDA: %u objects were leaked", g_hash_table_size (context->objects));
      g_clear_pointer (&context->objects, g_hash_table_unref);
      context->fatal = CUDA_SUCCESS;
    }
  return outcome;
}

CUresult
cuCtxPushCurrent (CUcontext ctx)
{
  BEGIN_OR_FAIL (NEEDS_INIT);
  REQUIRE (ctx >= contexts && ctx < contexts + MAX_DEVICES && ctx->retained > 0);
  REQUIRE (pushes < MAX_PUSHES);
  stack[pushes++] = ctx;
  return CUDA_SUCCESS;
}

CUresult
cuCtxPopCurrent (CUcontext *pctx)
{
  BEGIN (NEEDS_CONTEXT);
  *pctx = stack[--pushes];
  return outcome;
}
