private_include = include_directories('.')
version_script = meson.current_source_dir() / 'tdafeat.map'
version_script_args = cc.get_supported_link_arguments('-Wl,--version-script=' + version_script)
soversion = '0'

# Each module adds its files to `sources`, and any code built with its own flags to `kernels`.
sources = []
kernels = []
foreach module : ['core', 'embed', 'rips', 'descriptors', 'features', 'monitor', 'topcap']
  subdir(module)
endforeach

libtdafeat = library(
  'tdafeat',
  sources,
  c_args: '-DTDF_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_include, private_include],
  dependencies: [libm, threads],
  link_whole: kernels,
  link_args: version_script_args,
  link_depends: version_script,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
tdafeat_dep = declare_dependency(link_with: libtdafeat, include_directories: public_include)

# For tests of functions that the shared object hides.
tdafeat_internal_dep = declare_dependency(
  link_with: static_library(
    'tdafeat-internal',
    objects: libtdafeat.extract_all_objects(recursive: false),
    link_whole: kernels,
    build_by_default: false,
  ),
  include_directories: [public_include, private_include],
  dependencies: [libm, threads],
)

subdir('baselines')
subdir('study')
