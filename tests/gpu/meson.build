opencl_dep = dependency('OpenCL', required: false)
can_run_kernels = have_opencl and opencl_dep.found()
have_stand_in = have_cuda and can_run_kernels

# PoCL would otherwise compile each kernel again for every size of block.
gpu_environment = test_environment + {
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
support_dep = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: linseed_private_dep),
  dependencies: linseed_private_dep,
)

# By name: the program, and what it finds in its environment.
runs = {}
if can_run_kernels
  runs += {'opencl-pixels': ['pixels', {'LINSEED_TEST_DEVICE': 'opencl'}]}
endif
stand_in = []
if have_stand_in
  subdir('stand-in')
  gpu_environment += {'LD_LIBRARY_PATH': stand_in_folder}
  foreach card, settings : {
    'large-card': 'units=132,hasty=uploads',
    'small-card': 'units=1,shared=32512,hasty=kernels',
  }
    runs += {'cuda-pixels-' + card: ['pixels', {'LINSEED_TEST_DEVICE': 'cuda', 'STAND_IN_CUDA': settings}]}
  endforeach
endif

programs = {}
foreach name, run : runs
  if run[0] not in programs
    programs += {
      run[0]: executable('test-' + run[0], 'test-' + run[0] + '.c', dependencies: support_dep, link_with: stand_in),
    }
  endif
  test(
    name,
    programs[run[0]],
    env: gpu_environment + run[1],
    protocol: 'tap',
    suite: 'gpu',
    # The first fills PoCL's cache for the others.
    is_parallel: name != 'opencl-pixels',
    timeout: 900,
  )
endforeach
