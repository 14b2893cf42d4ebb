batch_sources += files(
  'metadata.c',
  'tiff-directory.c',
  'tiff-tags.c',
)
