/* What the stand-in's files share. Everything runs under one lock. */
#pragma once

#include "stand-in.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cuda.h>

#define REQUIRE(condition)                                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (!(condition))                                                                              \
      g_error ("stand-in CUDA: %s requires %s", G_STRFUNC, #condition);                            \
  }                                                                                                \
  G_STMT_END

/* Starts every function of the API. A call that destroys something does so even when it fails, and
 * returns the outcome itself. */
#define BEGIN(needs)                                                                               \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&driver_lock);               \
  CUresult outcome = begin_call (G_STRFUNC, needs)
#define BEGIN_OR_FAIL(needs)                                                                       \
  BEGIN (needs);                                                                                   \
  if (outcome != CUDA_SUCCESS)                                                                     \
  return outcome

typedef enum
{
  NEEDS_NOTHING,
  NEEDS_INIT,
  NEEDS_CONTEXT,
} Needs;

typedef enum
{
  MODULE = 1,
  FUNCTION,
  DEVICE_MEMORY,
  PINNED_MEMORY,
  STREAM,
  EVENT,
} Kind;

extern GMutex driver_lock;

CUresult begin_call (const char *symbol, Needs needs);
gint64 get_number (const char *setting, gint64 fallback);
const char *get_text (const char *setting);
void note_maximum (const char *what, guint value);

/* Objects belong to the context that is current, and may be used only while it is. */
gpointer new_object (Kind kind, gsize size);
gpointer check_object (gpointer object, Kind kind);
void free_object (gpointer object, Kind kind);

typedef struct
{
  CUdeviceptr address;
  gsize size;
  cl_mem on_device;
  guint8 *on_host;
  guint users; /* queued work */
} Memory;

/* The allocation that holds all of these bytes. */
Memory *find_memory (Kind kind, CUdeviceptr address, gsize size);

typedef enum
{
  UPLOAD,
  KERNEL,
  DOWNLOAD,
} WorkKind;

/* run is called once, when the work's turn has come, and frees the data. */
void queue_work (CUstream stream, WorkKind kind, GDestroyNotify run, gpointer data);

typedef struct
{
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} Backend;

const Backend *get_backend (void);
