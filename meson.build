project(
  'tdafeat',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'c_std=c11',
    'buildtype=release',
    'b_ndebug=if-release',
    'default_library=both',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  # A fused multiply-add rounds differently, which would break exact ties between distances.
  '-ffp-contract=off',
  '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

public_include = include_directories('include')
libm = cc.find_library('m', required: false)
threads = dependency('threads')

# A host's debug build must not gain our assertions, which abort.
if meson.is_subproject()
  add_project_arguments('-DNDEBUG', language: 'c')
endif

# Installed files find each other by relative paths, so the prefix can be anywhere, and can move.
prefix_from = {}
foreach directory : ['bindir', 'libdir']
  steps = []
  foreach _ : get_option(directory).split('/')
    steps += '..'
  endforeach
  prefix_from += {directory: '/'.join(steps)}
endforeach
command_rpath = '$ORIGIN' / prefix_from['bindir'] / get_option('libdir')

subdir('lib')
meson.override_dependency('tdafeat', tdafeat_dep)
if have_baselines
  meson.override_dependency('tdafeat-baselines', tdafeat_baselines_dep)
endif
subdir('pkgconfig')

# A host gets only the libraries, unless it asks for more.
if get_option('cli').enabled() or not meson.is_subproject()
  subdir('cli')
endif
if get_option('tests').enabled() or not meson.is_subproject()
  subdir('tests')
endif
if get_option('python')
  subdir('python')
endif
subdir('bench')
subdir('docs')
