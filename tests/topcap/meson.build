# A locale with a decimal comma, under which a model's text must not change.
localedef = find_program('localedef', required: false)
comma_locale = []
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(
    output: 'de_DE',
    command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
    build_by_default: true,
  )
endif

foreach name : ['model', 'phones', 'steps']
  program = executable(
    'test_topcap_' + name,
    'test_' + name + '.c',
    c_args: '-DSTORED_DIR="@0@"'.format(meson.current_source_dir()),
    dependencies: test_deps,
  )
  test(name, program, suite: 'topcap', depends: comma_locale,
       env: {'LOCPATH': meson.current_build_dir()})
endforeach

if '-fsanitize=fuzzer-no-link' in get_option('c_args') and is_variable('cli_dep')
  executable('fuzz_topcap', 'fuzz.c', dependencies: cli_dep, link_args: '-fsanitize=fuzzer')
endif
