#include "formats/jpeg.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

#include <jpeglib.h>

#include <jerror.h>

enum
{
  /* Some cameras leave a few stray bytes after a scan. */
  MAX_STRAY_BYTES = 16,
};

struct BatchJpeg
{
  struct jpeg_decompress_struct decoder;
  struct jpeg_error_mgr errors;
  jmp_buf escape;
  FILE *file;
  gboolean in_scans;
  GError *error;
};

static void
give_up (j_common_ptr common)
{
  BatchJpeg *jpeg = common->client_data;
  char words[JMSG_LENGTH_MAX];

  jpeg->errors.format_message (common, words);
  if (ferror (jpeg->file))
    batch_fail_errno (&jpeg->error, errno, NULL);
  else if (jpeg->errors.msg_code == JERR_OUT_OF_MEMORY)
    batch_fail_errno (&jpeg->error, ENOMEM, NULL);
  else if (feof (jpeg->file) && jpeg->errors.num_warnings > 0)
    batch_fail (&jpeg->error, BATCH_ERROR_FAILED, _ ("the file ends early"));
  else
    batch_fail (&jpeg->error, BATCH_ERROR_FAILED, _ ("the file is damaged (%s)"), words);
  longjmp (jpeg->escape, 1);
}

/* Whether one byte repeats up to the marker that libjpeg has just found. */
static gboolean
is_after_padding (BatchJpeg *jpeg)
{
  guint8 tail[MAX_STRAY_BYTES];
  off_t marker = ftello (jpeg->file) - (off_t) jpeg->decoder.src->bytes_in_buffer - 2;

  return pread (fileno (jpeg->file), tail, sizeof tail, marker - MAX_STRAY_BYTES) == sizeof tail
         && memcmp (tail, tail + 1, sizeof tail - 1) == 0;
}

static gboolean
is_harmless (BatchJpeg *jpeg)
{
  switch (jpeg->errors.msg_code)
    {
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return TRUE;
    case JWRN_EXTRANEOUS_DATA:
      return !jpeg->in_scans || jpeg->errors.msg_parm.i[0] <= MAX_STRAY_BYTES
             || is_after_padding (jpeg);
    case JWRN_JPEG_EOF:
      /* A lone Huffman scan draws another warning if it lacks more than the end marker. */
      jpeg->errors.num_warnings++;
      return jpeg->in_scans && !jpeg->decoder.arith_code
             && !jpeg_has_multiple_scans (&jpeg->decoder);
    default:
      return FALSE;
    }
}

static void
judge_message (j_common_ptr common, int level)
{
  if (level < 0 && !is_harmless (common->client_data))
    give_up (common);
}

static void
read_row (BatchJpeg *jpeg, JSAMPROW row)
{
  struct jpeg_decompress_struct *decoder = &jpeg->decoder;

  if (!jpeg->in_scans)
    {
      rewind (jpeg->file);
      jpeg_create_decompress (decoder);
      jpeg_stdio_src (decoder, jpeg->file);
      jpeg_read_header (decoder, TRUE);
      jpeg->in_scans = TRUE;
      jpeg_start_decompress (decoder);
    }
  jpeg_read_scanlines (decoder, &row, 1);

  /* Files store 255 for no ink. */
  if (decoder->out_color_space == JCS_CMYK)
    for (gsize i = 0; i < (gsize) decoder->output_width * 4; i++)
      row[i] = 255 - row[i];
  if (decoder->output_scanline == decoder->output_height)
    jpeg_finish_decompress (decoder);
}

static int
generate (VipsRegion *region, void *sequence, void *data, void *unused, gboolean *stop)
{
  BatchJpeg *jpeg = data;

  if (jpeg->error != NULL || region->valid.top != (int) jpeg->decoder.output_scanline)
    return -1;
  if (setjmp (jpeg->escape) != 0)
    return -1;
  for (int y = region->valid.top; y < VIPS_RECT_BOTTOM (&region->valid); y++)
    read_row (jpeg, VIPS_REGION_ADDR (region, 0, y));
  return 0;
}

BatchJpeg *
batch_jpeg_open (int fd, GError **error)
{
  FILE *file = fdopen (dup (fd), "rb");
  if (file == NULL)
    {
      batch_fail_errno (error, errno, NULL);
      return NULL;
    }

  BatchJpeg *jpeg = g_new0 (BatchJpeg, 1);
  jpeg->file = file;
  jpeg->decoder.client_data = jpeg;
  jpeg->decoder.err = jpeg_std_error (&jpeg->errors);
  jpeg->errors.error_exit = give_up;
  jpeg->errors.emit_message = judge_message;
  return jpeg;
}

VipsImage *
batch_jpeg_decode (BatchJpeg *jpeg, VipsImage *header)
{
  return batch_image_generate (header, header->Xsize, header->Ysize, generate, jpeg);
}

const GError *
batch_jpeg_get_error (const BatchJpeg *jpeg)
{
  return jpeg->error;
}

void
batch_jpeg_free (BatchJpeg *jpeg)
{
  jpeg_destroy_decompress (&jpeg->decoder);
  fclose (jpeg->file);
  g_clear_error (&jpeg->error);
  g_free (jpeg);
}
