batch_sources += files(
  'adapt.c',
  'reader.c',
  'stream.c',
  'writer.c',
)
