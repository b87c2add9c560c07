if is_variable('tdafeat_command') and meson.can_run_host_binaries()
  custom_target(
    output: 'tdafeat.1',
    command: [find_program('../scripts/man_page.py'), tdafeat_command],
    depends: tdafeat_companion,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

doxygen = find_program('doxygen', required: false, disabler: true)
run_target(
  'reference',
  command: [doxygen, files('Doxyfile')],
  env: {'SOURCE': meson.project_source_root(), 'OUTPUT': meson.current_build_dir()},
)
