engine_sources = files(
  'chooser.c',
  'common.c',
  'devices/devices.c',
  'devices/gpu/api.c',
  'devices/gpu/copy.c',
  'devices/gpu/gpu.c',
  'devices/gpu/pinned.c',
  'devices/gpu/pipeline.c',
  'devices/gpu/steps.c',
  'devices/host.c',
  'devices/processor.c',
  'devices/quota.c',
  'devices/spares.c',
  'engine.c',
  'filters/filters.c',
  'filters/gaussian.c',
  'filters/stencil.c',
  'generated.c',
  'image.c',
  'job.c',
  'margin.c',
  'plan.c',
  'presets.c',
  'recipe-text.c',
  'recipe.c',
  'relay.c',
  'replay.c',
  'rings.c',
  'setting.c',
  'stats/figures.c',
  'stats/reduce.c',
  'stats/stats.c',
  'tiler.c',
  'timing/attempt.c',
  'timing/comparison.c',
  'timing/mirror.c',
  'timing/timing.c',
  'translations.c',
  'trial-input.c',
  'trial.c',
  'trust.c',
)

each_filter = []
foreach name, sources : filters
  engine_sources += files('filters' / name + '.c')
  each_filter += 'X (ls_@0@_filter)'.format(name.underscorify())
endforeach
configure_file(output: 'filter-list.h', configuration: {'LS_EACH_FILTER(X)': ' '.join(each_filter)})

public_include = [root_include, include_directories('include')]
private_include = [public_include, kernels_include, include_directories('.')]
engine_deps = [glib_dep, math_dep, dependency('threads'), dl_dep]
engine_flags = ['-D_GNU_SOURCE']

if have_cuda
  engine_sources += files('devices/cuda/cuda.c', 'devices/cuda/driver.c') + [cuda_programs]
  engine_flags += cuda_flags + ['-DLS_HAVE_CUDA']
endif
if have_opencl
  engine_sources += files(
    'devices/canary.c',
    'devices/opencl/build.c',
    'devices/opencl/driver.c',
    'devices/opencl/opencl.c',
  ) + [opencl_programs]
  engine_flags += ['-DLS_HAVE_OPENCL']
endif

# Apart from config.h, so that a new prefix recompiles one file.
folders = configuration_data()
folders.set_quoted('LS_BUILD_FOLDER', meson.project_build_root())
folders.set_quoted('LS_LOCALE_FOLDER', get_option('prefix') / get_option('localedir'))
configure_file(output: 'folders.h', configuration: folders)

engine_archive = static_library(
  'linseed-engine',
  engine_sources,
  c_args: engine_flags,
  include_directories: private_include,
  dependencies: engine_deps,
  link_whole: kernel_libraries,
  gnu_symbol_visibility: 'hidden',
)

liblinseed = shared_library(
  'linseed',
  link_whole: engine_archive,
  dependencies: engine_deps,
  # Worker threads outlive the calls that start them, so the code must stay loaded.
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'linseed.map'],
  link_depends: 'linseed.map',
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
install_headers('include/linseed.h')
import('pkgconfig').generate(
  name: 'Linseed',
  filebase: 'linseed',
  description: 'Image filters that paint the same picture on every device',
  libraries: ['-L${libdir}', '-llinseed'],
  requires: glib_dep,
)

linseed_dep = declare_dependency(
  link_with: liblinseed,
  include_directories: public_include,
  dependencies: glib_dep,
)
linseed_static_dep = declare_dependency(
  link_with: engine_archive,
  include_directories: public_include,
  dependencies: engine_deps,
)
# For tests of the engine's insides.
linseed_private_dep = declare_dependency(
  include_directories: private_include,
  dependencies: linseed_static_dep,
)
