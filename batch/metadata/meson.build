batch_sources += files(
  'exif.c',
  'exif-writer.c',
  'location.c',
  'maker-note.c',
  'metadata.c',
  'opaque.c',
  'photoshop.c',
  'resolution.c',
  'tiff-directory.c',
  'xmp.c',
)
