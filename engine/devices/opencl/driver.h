/* The OpenCL 1.2 API, loaded at run time. */
#pragma once

#include "devices/gpu/api.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define LS_OPENCL_CALLS(X)                                                                         \
  X (GetPlatformIDs)                                                                               \
  X (GetPlatformInfo)                                                                              \
  X (GetDeviceIDs)                                                                                 \
  X (GetDeviceInfo)                                                                                \
  X (CreateContext)                                                                                \
  X (ReleaseContext)                                                                               \
  X (CreateCommandQueue)                                                                           \
  X (ReleaseCommandQueue)                                                                          \
  X (Flush)                                                                                        \
  X (Finish)                                                                                       \
  X (CreateBuffer)                                                                                 \
  X (ReleaseMemObject)                                                                             \
  X (EnqueueMapBuffer)                                                                             \
  X (EnqueueUnmapMemObject)                                                                        \
  X (EnqueueWriteBufferRect)                                                                       \
  X (EnqueueReadBufferRect)                                                                        \
  X (CreateProgramWithSource)                                                                      \
  X (CreateProgramWithBinary)                                                                      \
  X (BuildProgram)                                                                                 \
  X (GetProgramInfo)                                                                               \
  X (GetProgramBuildInfo)                                                                          \
  X (ReleaseProgram)                                                                               \
  X (CreateKernel)                                                                                 \
  X (GetKernelWorkGroupInfo)                                                                       \
  X (SetKernelArg)                                                                                 \
  X (ReleaseKernel)                                                                                \
  X (EnqueueNDRangeKernel)                                                                         \
  X (EnqueueBarrierWithWaitList)                                                                   \
  X (WaitForEvents)                                                                                \
  X (GetEventProfilingInfo)                                                                        \
  X (ReleaseEvent)

#define LS_OPENCL_POINTER(name) __typeof__ (cl##name) *name;

typedef struct
{
  LS_OPENCL_CALLS (LS_OPENCL_POINTER)
} LsOpenclDriver;

/* What a listed device's details point to. */
typedef struct
{
  cl_platform_id platform;
  cl_device_id id;
  LsGpuLimits limits;
  char *identity; /* changes with the card and its driver */
  /* Not on the processor: PoCL has a cache of its own, and to hand over a binary it would compile
   * every kernel, wanted or not. */
  gboolean caches;
} LsOpenclDevice;

/* Filled in by the time that ls_list_opencl_devices() has listed a usable device. */
extern LsOpenclDriver ls_opencl;
extern const LsGpuApi ls_opencl_api;
extern const LsProgram ls_opencl_programs[];

gboolean ls_opencl_check (const char *call, cl_int status, GError **error);

/* Makes a call, named without its "cl", and is FALSE with the error set if that fails. */
#define LS_OPENCL(error, name, ...)                                                                \
  ls_opencl_check ("cl" #name, ls_opencl.name (__VA_ARGS__), error)

/* The same for a call that returns an object and takes the status last. It is NULL on failure. */
#define LS_OPENCL_NEW(error, name, ...)                                                            \
  G_GNUC_EXTENSION ({                                                                              \
    cl_int status_ = CL_INVALID_VALUE;                                                             \
    gpointer object_ = ls_opencl.name (__VA_ARGS__, &status_);                                     \
    ls_opencl_check ("cl" #name, status_, error) ? object_ : NULL;                                 \
  })

#define LS_OPENCL_CLEAN_UP(...) LS_CLEAN_UP (LS_OPENCL, __VA_ARGS__)

/* From the user's cache if it has been built before, and else into it. */
cl_program ls_opencl_build (cl_context context, const LsOpenclDevice *device, const char *program,
                            GError **error);
