kernels_include = include_directories('.')

# The one list of filters, in the order of the menus, each with its sources for the processor's
# vectors. Its folder also has serial.c, gpu.cl and launch.c; its descriptor is in engine/filters.
filters = {
  'oil-paint': ['cpu.c'],
  'gaussian-blur': ['cpu-bytes.c', 'cpu-enlarge.c', 'cpu-mixed.c', 'cpu-shrink.c', 'cpu-smooth.c'],
  'sobel': ['cpu.c', 'cpu-integers.c'],
  'brush-strokes': ['cpu.c'],
  'oilify': ['cpu.c'],
  'distance': ['cpu-mask.c', 'cpu-rows.c'],
  'pixel-sort': ['cpu-full.c', 'cpu-odd-even.c'],
  'box-blur': ['cpu.c', 'cpu-afresh.c', 'cpu-light.c', 'cpu-samples.c'],
  'noise': ['cpu.c'],
}

gpu_programs = {}
serial_sources = []
vector_sources = files('common/cpu/rows.c')
foreach name, sources : filters + {'common/stats': ['cpu.c']}
  gpu_programs += {fs.name(name): meson.current_source_dir() / name}
  serial_sources += files(name / 'serial.c')
  foreach source : sources
    vector_sources += files(name / source)
  endforeach
endforeach

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2']
  instruction_sets += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
endif

# Samples are read as their bits, and no kernel looks at errno or the exception flags.
kernel_flags = ['-fno-strict-aliasing', '-fno-math-errno', '-fno-trapping-math']

# Formulas are long chains, and a processor overlaps them only if they come interleaved.
scheduling_flags = cc.get_id() == 'gcc' ? ['-fschedule-insns', '-fsched-pressure'] : []

subdir('common/gpu')

kernel_libraries = [
  gpu_library,
  static_library(
    'kernels-serial',
    serial_sources,
    c_args: kernel_flags + ['-fno-tree-vectorize'],
    gnu_symbol_visibility: 'hidden',
  ),
]
foreach name, flags : instruction_sets
  kernel_libraries += static_library(
    'kernels-' + name,
    vector_sources,
    c_args: kernel_flags + scheduling_flags + flags + ['-DLS_ISA=' + name],
    gnu_symbol_visibility: 'hidden',
  )
endforeach
