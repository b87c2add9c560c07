wanted = get_option('cli')
if not add_languages('cpp', native: false, required: wanted)
  subdir_done()
endif

cli_deps = [
  dependency('glib-2.0', version: '>=2.70', required: wanted),
  dependency('uchardet', required: wanted),
  dependency('samplerate', required: wanted),
  cc.find_library('csv', has_headers: 'csv.h', required: wanted),
]
fmt = dependency('fmt', required: wanted)
sndfile = dependency('sndfile', required: wanted)
foreach needed : cli_deps + [fmt, sndfile]
  if not needed.found()
    subdir_done()
  endif
endforeach
if not meson.get_compiler('cpp').has_header('fast_float/fast_float.h', required: wanted)
  subdir_done()
endif
cli_deps += [fmt.partial_dependency(compile_args: true, includes: true), libm, threads]
# audio/audio.c loads libsndfile when it is needed.
cli_deps += [sndfile.partial_dependency(compile_args: true, includes: true), dependency('dl')]

cli_sources = files(
  'app/arguments.c',
  'app/context.c',
  'app/dispatch.c',
  'app/error.c',
  'app/progress.c',
  'app/signals.c',
  'audio/audio.c',
  'audio/excerpts.c',
  'cloud/cloud.c',
  'cloud/layout.c',
  'cloud/plot.c',
  'cloud/rows.c',
  'cloud/trajectory.c',
  'commands/diagram.c',
  'commands/distance.c',
  'commands/features.c',
  'commands/topcap.c',
  'commands/inspect.c',
  'commands/suggest.c',
  'commands/vectorize.c',
  'commands/watch.c',
  'diagrams/diagrams.c',
  'diagrams/fields.c',
  'diagrams/vectors.c',
  'extract/grid.c',
  'extract/monitoring.c',
  'extract/plot.c',
  'extract/preparation.c',
  'extract/run.c',
  'output/axis.c',
  'output/chart.c',
  'output/csv.c',
  'output/marks.c',
  'output/output.c',
  'output/panel.c',
  'output/report.c',
  'series/amount.c',
  'series/columns.c',
  'series/feed.c',
  'series/head.c',
  'series/header.c',
  'series/labels.c',
  'series/names.c',
  'series/order.c',
  'series/reader.c',
  'series/series.c',
  'series/sound.c',
  'series/spelling.c',
  'series/stamp.c',
  'series/summary.c',
  'series/table.c',
  'series/time_columns.c',
  'series/times.c',
  'text/cells.c',
  'text/file.c',
  'text/markup.c',
  'text/numbers.cpp',
  'watch/bookmark.c',
  'watch/session.c',
  'watch/settings.c',
  'watch/state.c',
)
subdir('topcap')

# Everything but main(), so that tests and fuzzers can link it.
cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    c_args: '-D_XOPEN_SOURCE=700',
    cpp_args: '-DFMT_HEADER_ONLY',
    dependencies: [cli_deps, tdafeat_dep],
    override_options: ['cpp_std=c++17'],
  ),
  include_directories: include_directories('.'),
  dependencies: [cli_deps, tdafeat_dep],
)

tdafeat_command = executable(
  'tdafeat',
  'main.c',
  'paper/handover.c',
  dependencies: cli_dep,
  install: true,
  install_rpath: command_rpath,
)

# The same program with everything that calls libtdafeat-baselines; see paper/companion.h.
companion_sources = files(
  'paper/baselines.c',
  'paper/companion.c',
  'paper/families.c',
  'paper/prepare.c',
  'paper/working.c',
  'study/asset.c',
  'study/cache.c',
  'study/extra.c',
  'study/findings.c',
  'study/page.c',
  'study/results.c',
  'study/study.c',
  'study/tables.c',
  'study/topology.c',
)
tdafeat_companion = []
if have_baselines
  tdafeat_companion = executable(
    'tdafeat-study',
    'main.c',
    companion_sources,
    topcap_companion_sources,
    dependencies: [cli_dep, tdafeat_baselines_dep],
    install: true,
    install_rpath: command_rpath,
  )
endif
