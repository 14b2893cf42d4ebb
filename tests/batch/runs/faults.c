/* Preloaded into the command: a JPEG decoder that fails at pictures of certain widths and, if
 * NO_ATTRIBUTES is set, a file system without extended attributes. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <jpeglib.h>

enum
{
  CRASHES = 13,
  BLOCKS = 17,
  SPINS = 19,
};

boolean
jpeg_start_decompress (j_decompress_ptr decoder)
{
  boolean (*real) (j_decompress_ptr);

  if (decoder->image_width == CRASHES)
    abort ();
  while (decoder->image_width == BLOCKS)
    pause ();
  while (decoder->image_width == SPINS)
    getpid ();
  *(void **) &real = dlsym (RTLD_NEXT, "jpeg_start_decompress");
  return real (decoder);
}

int
fsetxattr (int fd, const char *name, const void *value, size_t size, int flags)
{
  if (getenv ("NO_ATTRIBUTES") == NULL)
    return (int) syscall (SYS_fsetxattr, fd, name, value, size, flags);
  errno = ENOTSUP;
  return -1;
}
