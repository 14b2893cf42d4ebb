/* Any bytes are cut into frames that are pieces of them, in order. */
#include "fuzz.h"

#include "formats/splitter.h"
#include "io/bytes.h"
#include "io/input.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_auto (BatchFd) stream = make_file (data, size);
  g_auto (BatchFd) file = make_file (data, 0);
  g_autoptr (BatchSplitter) splitter = batch_splitter_new (stream);
  const guint8 *rest = data;

  lseek (stream, 0, SEEK_SET);
  while (size > 0 && batch_splitter_next (splitter, file, NULL))
    {
      g_autoptr (GBytes) content = batch_input_map (file, NULL);
      BatchBytes frame = batch_bytes_of (content);
      BatchRawFrame raw = batch_splitter_get_raw (splitter);
      const guint8 *place = memmem (rest, data + size - rest, frame.data, frame.size);

      g_assert_cmpuint (frame.size, >, 0);
      g_assert_nonnull (place);
      g_assert_true (batch_bytes_cover (&frame, raw.offset, (guint64) 3 * raw.width * raw.height));
      rest = place + frame.size;
    }
  return 0;
}
