batch_sources += files(
  'format.c',
  'jpeg.c',
  'magick.c',
  'png.c',
  'probe.c',
  'tiff.c',
  'unread.c',
)
