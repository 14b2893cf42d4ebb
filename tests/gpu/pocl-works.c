/* Run by Meson as it configures: succeeds if PoCL can run the kernels. */
#include "devices/opencl/quirks.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

int
main (void)
{
  cl_platform_id platform;
  char version[1024];

  setenv ("OCL_ICD_VENDORS", "pocl.icd", 1);
  return clGetPlatformIDs (1, &platform, NULL) != CL_SUCCESS
         || clGetPlatformInfo (platform, CL_PLATFORM_VERSION, sizeof version, version, NULL)
                != CL_SUCCESS
         || ls_is_aborting_pocl (version);
}
