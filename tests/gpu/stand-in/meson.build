ptx_programs = custom_target(
  'ptx-programs.c',
  input: ptx_files,
  output: 'ptx-programs.c',
  command: [embed, 'ls_ptx_programs', '@OUTPUT@', '@INPUT@'],
)

# Never installed. Its own lock must not hide the engine's races from a sanitizer.
stand_in = shared_library(
  'cuda',
  ['calls.c', 'kernels.c', 'memory.c', 'streams.c', cuda_programs, opencl_programs, ptx_programs],
  c_args: cuda_flags + ['-fno-sanitize=thread'],
  include_directories: private_include,
  dependencies: [glib_dep, opencl_dep],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  soversion: '1',
  build_by_default: false,
)
stand_in_folder = meson.current_build_dir()
