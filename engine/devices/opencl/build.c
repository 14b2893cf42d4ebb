/* Builds OpenCL programs, which takes seconds, and keeps them in the user's cache folder.
 *
 * A file is named by a digest of the source, the card and its driver. It starts with a digest of
 * the binary that follows, since drivers crash on a damaged one. Trouble with the cache only costs
 * a build. */
#include "devices/opencl/driver.h"

/* Some compilers would count their warnings aloud, on the program's standard error. */
#define OPTIONS "-cl-std=CL1.2 -w"
#define DIGEST_SIZE 64

static char *
cache_path (const LsOpenclDevice *device, const LsProgram *source)
{
  g_autofree char *key = g_strjoin ("\n", device->identity, OPTIONS, source->data, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);
  g_autofree char *name = g_strdup_printf ("%s-%.32s", source->name, digest);

  return g_build_filename (g_get_user_cache_dir (), "linseed", "opencl", name, NULL);
}

static void
log_build (cl_program program, const LsOpenclDevice *device)
{
  size_t size = 0;

  if (!LS_OPENCL (NULL, GetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                  &size))
    return;

  g_autofree char *log = g_malloc0 (size + 1);

  if (LS_OPENCL (NULL, GetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                 NULL))
    g_debug ("%s", log);
}

/* Takes the program, which may be NULL, and releases it on failure. */
static cl_program
build (cl_program program, const LsOpenclDevice *device, GError **error)
{
  if (program == NULL
      || LS_OPENCL (error, BuildProgram, program, 1, &device->id, OPTIONS, NULL, NULL))
    return program;
  log_build (program, device);
  LS_OPENCL_CLEAN_UP (ReleaseProgram, program);
  return NULL;
}

static cl_program
load (cl_context context, const LsOpenclDevice *device, const char *path)
{
  g_autofree char *contents = NULL;
  gsize size = 0;

  if (!g_file_get_contents (path, &contents, &size, NULL) || size <= DIGEST_SIZE)
    return NULL;

  const guchar *binary = (const guchar *) contents + DIGEST_SIZE;
  size_t binary_size = size - DIGEST_SIZE;
  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_SHA256, binary, binary_size);

  if (memcmp (digest, contents, DIGEST_SIZE) != 0)
    return NULL;
  return build (LS_OPENCL_NEW (NULL, CreateProgramWithBinary, context, 1, &device->id, &binary_size,
                               &binary, NULL),
                device, NULL);
}

static void
save (cl_program program, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  size_t size = 0;

  if (g_mkdir_with_parents (folder, 0700) != 0
      || !LS_OPENCL (NULL, GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                     NULL)
      || size == 0)
    return;

  g_autofree char *contents = g_malloc (DIGEST_SIZE + size);
  guchar *binary = (guchar *) contents + DIGEST_SIZE;

  if (!LS_OPENCL (NULL, GetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
    return;

  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_SHA256, binary, size);

  memcpy (contents, digest, DIGEST_SIZE);
  g_file_set_contents (path, contents, (gssize) (DIGEST_SIZE + size), NULL);
}

cl_program
ls_opencl_build (cl_context context, const LsOpenclDevice *device, const char *program,
                 GError **error)
{
  const LsProgram *source = ls_program_find (ls_opencl_programs, program);
  const char *text = source->data;
  g_autofree char *path = cache_path (device, source);
  cl_program built = device->caches ? load (context, device, path) : NULL;

  if (built != NULL)
    return built;
  built = build (LS_OPENCL_NEW (error, CreateProgramWithSource, context, 1, &text, NULL), device,
                 error);
  if (built != NULL && device->caches)
    save (built, path);
  return built;
}
