/* Drivers that are known not to work. The tests' build asks too. */
#pragma once

#include <string.h>

/* By the platform's version. Its compiler aborts the process on most kernels that have barriers:
 * https://github.com/pocl/pocl/issues/1608 */
static inline int
ls_is_aborting_pocl (const char *version)
{
  return strstr (version, "PoCL 6.0") != NULL && strstr (version, "LLVM 18.") != NULL;
}
