# libjpeg and the three after it are libraries that libvips itself is built on.
batch_deps = [
  dependency('vips', version: '>= 8.13', include_type: 'system'),
  dependency('gmodule-no-export-2.0'),
  dl_dep,
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('libjpeg'),
  dependency('lcms2'),
  dependency('libheif'),
  dependency('zlib'),
  report_dep,
]

# All but main(), for the programs that share it.
batch_archive = static_library(
  'batch',
  files(
    'adapt.c',
    'bench.c',
    'cards.c',
    'chain.c',
    'commands.c',
    'complete.c',
    'convert.c',
    'describe.c',
    'devices.c',
    'engines.c',
    'file.c',
    'flags.c',
    'format.c',
    'gather.c',
    'help.c',
    'input.c',
    'jpeg.c',
    'libvips.c',
    'listing.c',
    'magick.c',
    'message.c',
    'metadata.c',
    'note.c',
    'options.c',
    'output.c',
    'png-chunks.c',
    'probe.c',
    'profile.c',
    'progress.c',
    'reader.c',
    'report.c',
    'run.c',
    'selftest.c',
    'stats.c',
    'stream.c',
    'task.c',
    'text-chart.c',
    'text-pixels.c',
    'text-printer.c',
    'text-row.c',
    'tiff-probe.c',
    'tiff-tags.c',
    'tiff.c',
    'worklist.c',
    'writer.c',
  ),
  c_args: '-D_GNU_SOURCE',
  dependencies: [linseed_dep, math_dep, batch_deps],
)
batch_dep = declare_dependency(
  link_with: batch_archive,
  include_directories: include_directories('.'),
  compile_args: '-D_GNU_SOURCE',
  dependencies: [linseed_dep, math_dep, batch_deps],
)

# Under any prefix but /usr the library is not found unaided, or not until ldconfig has run.
library_path = get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir')
linseed_command = executable(
  'linseed',
  'main.c',
  dependencies: batch_dep,
  install: true,
  install_rpath: library_path,
)
write_manual = executable('write-manual', 'write-manual.c', dependencies: batch_dep)

install_data('linseed-array.sbatch', 'linseed-bench.sbatch')
