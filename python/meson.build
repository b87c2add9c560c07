python = import('python').find_installation(pure: false)
package_dir = python.get_install_dir() / 'tdafeat'
in_package = {'install': true, 'install_dir': package_dir, 'install_tag': 'python-runtime'}

install_subdir('tdafeat', install_dir: python.get_install_dir(), install_tag: 'python-runtime',
               exclude_directories: '__pycache__')

custom_target(
  output: '_abi.py',
  depfile: '_abi.d',
  command: [python, files('describe_abi.py'), '@OUTPUT@', '@DEPFILE@',
            meson.project_source_root() / 'include/tdafeat', meson.current_source_dir()],
  kwargs: in_package,
)

# The package carries its own copy of each library. The second finds the first already loaded.
python_library = shared_library(
  'tdafeat-python',
  'helpers.c',
  objects: libtdafeat.extract_all_objects(recursive: false),
  link_whole: kernels,
  include_directories: public_include,
  dependencies: [libm, threads],
  kwargs: in_package,
)
if have_baselines
  shared_library(
    'tdafeat-python-baselines',
    objects: libtdafeat_baselines.extract_all_objects(recursive: false),
    link_with: python_library,
    dependencies: [libm, threads, numerics],
    kwargs: in_package,
  )
endif
