/* NVIDIA's driver API, loaded at run time. */
#pragma once

#include "devices/gpu/api.h"

#include <cudaTypedefs.h>

/* Each call with the ending of its symbol and the version whose signature that symbol has. cuda.h
 * would pick the newest, which older drivers lack, so the versions are fixed here. */
#define LS_CUDA_CALLS(X)                                                                           \
  X (GetErrorName, "", 6000)                                                                       \
  X (GetErrorString, "", 6000)                                                                     \
  X (Init, "", 2000)                                                                               \
  X (DriverGetVersion, "", 2020)                                                                   \
  X (DeviceGetCount, "", 2000)                                                                     \
  X (DeviceGet, "", 2000)                                                                          \
  X (DeviceGetName, "", 2000)                                                                      \
  X (DeviceGetAttribute, "", 2000)                                                                 \
  X (DeviceTotalMem, "_v2", 3020)                                                                  \
  X (DevicePrimaryCtxRetain, "", 7000)                                                             \
  X (DevicePrimaryCtxRelease, "_v2", 11000)                                                        \
  X (CtxPushCurrent, "_v2", 4000)                                                                  \
  X (CtxPopCurrent, "_v2", 4000)                                                                   \
  X (ModuleLoadData, "", 2000)                                                                     \
  X (ModuleUnload, "", 2000)                                                                       \
  X (ModuleGetFunction, "", 2000)                                                                  \
  X (FuncGetAttribute, "", 2020)                                                                   \
  X (FuncSetAttribute, "", 9000)                                                                   \
  X (MemAlloc, "_v2", 3020)                                                                        \
  X (MemFree, "_v2", 3020)                                                                         \
  X (MemHostAlloc, "", 2020)                                                                       \
  X (MemFreeHost, "", 2000)                                                                        \
  X (Memcpy2DAsync, "_v2", 3020)                                                                   \
  X (StreamCreate, "", 2000)                                                                       \
  X (StreamDestroy, "_v2", 4000)                                                                   \
  X (StreamSynchronize, "", 2000)                                                                  \
  X (StreamWaitEvent, "", 3020)                                                                    \
  X (EventCreate, "", 2000)                                                                        \
  X (EventDestroy, "_v2", 4000)                                                                    \
  X (EventRecord, "", 2000)                                                                        \
  X (EventSynchronize, "", 2000)                                                                   \
  X (EventElapsedTime, "", 2000)                                                                   \
  X (LaunchKernel, "", 4000)

#define LS_CUDA_POINTER(name, ending, version) PFN_cu##name##_v##version name;

typedef struct
{
  LS_CUDA_CALLS (LS_CUDA_POINTER)
} LsCudaDriver;

/* Filled in by the time that ls_list_cuda_devices() has listed a usable device. */
extern LsCudaDriver ls_cuda;
extern const LsGpuApi ls_cuda_api;
extern const LsProgram ls_cuda_programs[];

gboolean ls_cuda_check (const char *call, CUresult result, GError **error);

/* Makes a call, named without its "cu", and is FALSE with the error set if that fails. */
#define LS_CUDA(error, name, ...) ls_cuda_check ("cu" #name, ls_cuda.name (__VA_ARGS__), error)
