batch_sources += files(
  'exif-writer.c',
  'exif.c',
  'hidden-pictures.c',
  'location.c',
  'maker-note.c',
  'metadata.c',
  'photoshop.c',
  'resolution.c',
  'tiff-directory.c',
  'xmp.c',
)
