# Turns each gpu.cl and stencils.c into machine code for CUDA and flat source for OpenCL, as C tables.

embed = find_program('embed.py')
include_flag = '-I' + meson.project_source_root() / 'kernels'

have_opencl = cc.has_header('CL/cl.h', required: get_option('opencl'))
flatten_command = [
  cc.cmd_array(),
  ['-E', '-P', '-undef', '-nostdinc', '-DLS_OPENCL', include_flag],
  ['-MD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@', '-x', 'c', '@INPUT@', '-o', '@OUTPUT@'],
]
flat_sources = []
foreach name, source : gpu_programs
  flat_sources += custom_target(
    name + '.cl',
    input: source,
    output: name + '.cl',
    depfile: name + '.cl.d',
    command: flatten_command,
  )
endforeach
opencl_programs = custom_target(
  'opencl-programs.c',
  input: flat_sources,
  output: 'opencl-programs.c',
  command: [embed, 'ls_opencl_programs', '@OUTPUT@', '@INPUT@'],
)

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if have_cuda
  known = run_command(nvcc, '--list-gpu-code', check: true).stdout().replace('sm_', '').split()
  architectures = []
  oldest = 10000
  foreach code : get_option('gpu_architectures') == ['all'] ? known : get_option('gpu_architectures')
    if code not in known
      error('nvcc knows these architectures, but not @0@: @1@'.format(code, ', '.join(known)))
    elif code.to_int() >= 75
      architectures += 'sm_' + code
      oldest = code.to_int() < oldest ? code.to_int() : oldest
    endif
  endforeach
  assert(architectures != [], 'gpu_architectures must name one from 75 on')
  virtual = 'compute_@0@'.format(oldest)

  # The toolkit's headers are beside its programs, unless a distribution has put them with the rest.
  cuda_flags = ['-DLS_OLDEST_CUDA_ARCHITECTURE=@0@'.format(oldest)]
  if not cc.has_header('cudaTypedefs.h')
    toolkit = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
    cuda_flags += '-isystem' + toolkit / 'include'
  endif

  # Local memory is as slow as the device's own, so a kernel that slips into using it is a fault.
  ptxas_flags = ['-Xptxas=-warn-spills,-warn-lmem-usage']
  nvcc_flags = get_option('werror') ? ['-Werror=all-warnings'] : []

  # The kernels use nothing newer than the oldest card has, so one PTX serves every architecture,
  # and the cards to come.
  ptx_command = [
    [nvcc, nvcc_flags, '-ptx', '-arch=' + virtual, '-fmad=false', include_flag],
    ['-MD', '-MF', '@DEPFILE@', '-x', 'cu', '@INPUT@', '-o', '@OUTPUT@'],
  ]
  ptx_files = []
  fatbins = []
  foreach name, source : gpu_programs
    ptx_files += custom_target(
      name + '.ptx',
      input: source,
      output: name + '.ptx',
      depfile: name + '.ptx.d',
      command: ptx_command,
    )
    fatbins += custom_target(
      name + '.fatbin',
      input: ptx_files[-1],
      output: name + '.fatbin',
      command: [
        [nvcc, nvcc_flags, ptxas_flags, '-fatbin', '-fmad=false', '-Xfatbin=-compress-all', '--threads=0'],
        ['-arch=' + virtual, '-code=' + ','.join(architectures + [virtual])],
        ['@INPUT@', '-o', '@OUTPUT@'],
      ],
    )
  endforeach
  cuda_programs = custom_target(
    'cuda-programs.c',
    input: fatbins,
    output: 'cuda-programs.c',
    command: [embed, 'ls_cuda_programs', '@OUTPUT@', '@INPUT@'],
  )
endif

summary(
  {
    'cuda': have_cuda ? ', '.join(architectures) + ' and PTX' : 'left out: needs nvcc, from the CUDA toolkit',
    'opencl': have_opencl ? 'yes' : 'left out: needs the OpenCL headers',
  },
  section: 'GPU devices',
)
