/* linseed-probe-opencl starts every OpenCL driver, so that the library can find out whether one
 * would crash or hang the program that it is part of. Its last word shows that it survived. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_PLATFORMS 16
#define MAX_SECONDS 60

/* The arguments are the library, and the word. */
int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  alarm (MAX_SECONDS);

  void *library = dlopen (argv[1], RTLD_NOW);
  __typeof__ (clGetPlatformIDs) *get_platforms =
      library != NULL ? dlsym (library, "clGetPlatformIDs") : NULL;
  __typeof__ (clGetDeviceIDs) *get_devices =
      library != NULL ? dlsym (library, "clGetDeviceIDs") : NULL;
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0, devices;

  if (get_platforms != NULL && get_devices != NULL
      && get_platforms (MAX_PLATFORMS, platforms, &count) == CL_SUCCESS)
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
      get_devices (platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
  fputs (argv[2], stdout);
  fflush (stdout);
  /* A driver's own exit handlers are no part of the question. */
  _exit (0);
}
