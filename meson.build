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

# For the installed command, which must find the libraries under any prefix.
prefix_from_command = '$ORIGIN'
foreach _ : get_option('bindir').split('/')
  prefix_from_command = prefix_from_command / '..'
endforeach
command_rpath = prefix_from_command / get_option('libdir')

subdir('lib')
subdir('pkgconfig')
subdir('cli')
subdir('tests')
