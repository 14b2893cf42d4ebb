kernels_include = include_directories('.')

serial_sources = files(
  'brush-strokes/serial.c',
  'gaussian-blur/serial.c',
  'oil-paint/serial.c',
  'oilify/serial.c',
  'sobel/serial.c',
)

# Each has a gpu.cl and a launch.c.
gpu_programs = ['brush-strokes', 'gaussian-blur', 'oil-paint', 'oilify', 'sobel']

vector_sources = files(
  'brush-strokes/cpu.c',
  'cpu/rows.c',
  'gaussian-blur/cpu-bytes.c',
  'gaussian-blur/cpu-enlarge.c',
  'gaussian-blur/cpu-smooth.c',
  'oil-paint/cpu.c',
  'oilify/cpu.c',
  'sobel/cpu.c',
)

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

subdir('gpu')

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
    c_args: kernel_flags + flags + ['-DLS_ISA=' + name],
    gnu_symbol_visibility: 'hidden',
  )
endforeach
