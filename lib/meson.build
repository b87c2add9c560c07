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

# The second library. OpenBLAS comes first, or the linker would take GSL's own slow CBLAS.
numerics = []
have_baselines = true
foreach name : ['openblas', 'lapacke', 'gsl']
  numerics += dependency(name, required: get_option('baselines'), include_type: 'system')
  have_baselines = have_baselines and numerics[-1].found()
endforeach
if not have_baselines
  subdir_done()
endif

baselines_sources = context_services
subdir('baselines')
subdir('study')

libtdafeat_baselines = library(
  'tdafeat-baselines',
  baselines_sources,
  include_directories: private_include,
  dependencies: [tdafeat_dep, libm, threads, numerics],
  link_args: version_script_args,
  link_depends: version_script,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
tdafeat_baselines_dep = declare_dependency(
  link_with: libtdafeat_baselines,
  dependencies: tdafeat_dep,
)

tdafeat_baselines_internal_dep = declare_dependency(
  link_with: static_library(
    'tdafeat-baselines-internal',
    objects: libtdafeat_baselines.extract_all_objects(recursive: false),
    build_by_default: false,
  ),
  dependencies: [tdafeat_internal_dep, numerics],
)
