ACLOCAL_AMFLAGS = -I m4
plugindir = $(pkglibdir)/plugins

AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/include -DPLUGIN_FOLDER='"$(plugindir)"' \
	$(CORE_CFLAGS)
# Only what the public headers declare is exported.
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden -fno-semantic-interposition $(WARNINGS)
LDADD = libcore.la

lib_LTLIBRARIES = libctfconv.la
libctfconv_la_SOURCES =
libctfconv_la_LIBADD = libcore.la
libctfconv_la_LDFLAGS = -version-info 0:0:0 -export-symbols-regex '^ctfconv_'
pkginclude_HEADERS = \
	include/ctfconv/arena.h \
	include/ctfconv/conversion.h \
	include/ctfconv/ctfconv.h \
	include/ctfconv/error.h \
	include/ctfconv/events.h \
	include/ctfconv/files.h \
	include/ctfconv/format.h \
	include/ctfconv/plugin.h \
	include/ctfconv/reader.h \
	include/ctfconv/ring-writer.h \
	include/ctfconv/schema.h \
	include/ctfconv/settings.h \
	include/ctfconv/value.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = ctfconv.pc
dist_man_MANS = doc/ctfconv.1
bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = completions/ctfconv
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = completions/_ctfconv

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(plugindir)'

# The program has the library's code in it, so it starts sooner, and runs wherever it is put.
bin_PROGRAMS = ctfconv
ctfconv_CFLAGS = $(AM_CFLAGS) $(POPT_CFLAGS)
ctfconv_LDADD = $(LDADD) $(POPT_LIBS)
ctfconv_LDFLAGS = -export-dynamic
ctfconv_SOURCES = \
	converter/heap.c \
	converter/heap.h \
	converter/main.c \
	converter/options.c \
	converter/options.h \
	converter/progress.c \
	converter/progress.h

noinst_LTLIBRARIES = libcore.la
libcore_la_LIBADD = $(CORE_LIBS)
libcore_la_SOURCES = \
	formats/csv/columns.c \
	formats/csv/columns.h \
	formats/csv/csv.c \
	formats/ctf-metadata/ctf_metadata.c \
	formats/ctf/ctf.c \
	formats/ctf/finish.c \
	formats/ctf/layout.c \
	formats/ctf/layout.h \
	formats/ctf/live/follow.c \
	formats/ctf/live/follow.h \
	formats/ctf/live/growing.c \
	formats/ctf/live/growing.h \
	formats/ctf/live/live.c \
	formats/ctf/live/relay.c \
	formats/ctf/live/relay.h \
	formats/ctf/live/viewer.c \
	formats/ctf/live/viewer.h \
	formats/ctf/metadata.c \
	formats/ctf/metadata.h \
	formats/ctf/read/bits.h \
	formats/ctf/read/compile.c \
	formats/ctf/read/doubt.c \
	formats/ctf/read/doubt.h \
	formats/ctf/read/head.c \
	formats/ctf/read/head.h \
	formats/ctf/read/input.c \
	formats/ctf/read/input.h \
	formats/ctf/read/machine.c \
	formats/ctf/read/machine.h \
	formats/ctf/read/program.h \
	formats/ctf/read/quirks.c \
	formats/ctf/read/quirks.h \
	formats/ctf/read/rare.c \
	formats/ctf/read/scanner.c \
	formats/ctf/read/scanner.h \
	formats/ctf/read/span.c \
	formats/ctf/read/span.h \
	formats/ctf/read/start.c \
	formats/ctf/read/start.h \
	formats/ctf/read/stream.c \
	formats/ctf/read/stream.h \
	formats/ctf/read/trace.c \
	formats/ctf/read/trace.h \
	formats/ctf/read/unpack.c \
	formats/ctf/read/unpack.h \
	formats/ctf/text.c \
	formats/ctf/text.h \
	formats/ctf/tsdl/attributes.c \
	formats/ctf/tsdl/blocks.c \
	formats/ctf/tsdl/classes.c \
	formats/ctf/tsdl/compounds.c \
	formats/ctf/tsdl/draft.c \
	formats/ctf/tsdl/keywords.c \
	formats/ctf/tsdl/keywords.h \
	formats/ctf/tsdl/literals.c \
	formats/ctf/tsdl/parser.c \
	formats/ctf/tsdl/parser.h \
	formats/ctf/tsdl/references.c \
	formats/ctf/tsdl/roles.c \
	formats/ctf/tsdl/scalars.c \
	formats/ctf/tsdl/syntax.h \
	formats/ctf/tsdl/tsdl.h \
	formats/ctf/tsdl/types.c \
	formats/ctf/vocabulary.c \
	formats/ctf/vocabulary.h \
	formats/ctf/write/describe.c \
	formats/ctf/write/describe.h \
	formats/ctf/write/encode.c \
	formats/ctf/write/encode.h \
	formats/ctf/write/json.c \
	formats/ctf/write/lane.c \
	formats/ctf/write/lane.h \
	formats/ctf/write/names.c \
	formats/ctf/write/names.h \
	formats/ctf/write/output.c \
	formats/ctf/write/output.h \
	formats/ctf/write/plan.c \
	formats/ctf/write/plan.h \
	formats/ctf/write/stream.c \
	formats/ctf/write/stream.h \
	formats/ctf/write/tsdl.c \
	formats/dummy/dummy.c \
	formats/formats.c \
	formats/json/json.c \
	formats/log/lines.c \
	formats/log/lines.h \
	formats/log/log.c \
	formats/log/stamp.c \
	formats/log/stamp.h \
	formats/perfetto/packets.c \
	formats/perfetto/packets.h \
	formats/perfetto/pairs.c \
	formats/perfetto/pairs.h \
	formats/perfetto/perfetto.c \
	formats/perfetto/proto.c \
	formats/perfetto/proto.h \
	formats/perfetto/timeline.c \
	formats/perfetto/timeline.h \
	formats/perfetto/tracks.c \
	formats/perfetto/tracks.h \
	formats/ring/entry.h \
	formats/ring/messages.c \
	formats/ring/messages.h \
	formats/ring/ring.c \
	formats/ring/scout.c \
	formats/ring/scout.h \
	formats/ring/stream.c \
	formats/ring/stream.h \
	formats/simpletrace/c_syntax.c \
	formats/simpletrace/c_syntax.h \
	formats/simpletrace/catalogue.c \
	formats/simpletrace/catalogue.h \
	formats/simpletrace/declarations.c \
	formats/simpletrace/declarations.h \
	formats/simpletrace/decode.c \
	formats/simpletrace/frame.c \
	formats/simpletrace/header.c \
	formats/simpletrace/header.h \
	formats/simpletrace/log.h \
	formats/simpletrace/record.c \
	formats/simpletrace/record.h \
	formats/simpletrace/simpletrace.c \
	formats/stats/json.c \
	formats/stats/stats.c \
	formats/stats/tally.c \
	formats/stats/tally.h \
	formats/stats/text.c \
	formats/text/babeltrace.c \
	formats/text/qemu.c \
	formats/text/style.h \
	formats/text/text.c \
	formats/text/trace_cmd.c \
	lib/io/archive.c \
	lib/io/archive.h \
	lib/io/bytes.h \
	lib/io/cursor.c \
	lib/io/cursor.h \
	lib/io/decompress.c \
	lib/io/decompress.h \
	lib/io/file.c \
	lib/io/file.h \
	lib/io/files.h \
	lib/io/folder.c \
	lib/io/folder.h \
	lib/io/growth.c \
	lib/io/growth.h \
	lib/io/inflow.c \
	lib/io/inflow.h \
	lib/io/names.c \
	lib/io/names.h \
	lib/io/reader.c \
	lib/io/reader.h \
	lib/io/rotation.c \
	lib/io/rotation.h \
	lib/io/scan.h \
	lib/io/sink.c \
	lib/io/sink.h \
	lib/io/socket.c \
	lib/io/socket.h \
	lib/io/spool.c \
	lib/io/spool.h \
	lib/io/text.c \
	lib/io/text.h \
	lib/io/tree.c \
	lib/io/tree.h \
	lib/io/unpack.c \
	lib/io/unpack.h \
	lib/model/arena.c \
	lib/model/batch.c \
	lib/model/batch.h \
	lib/model/buffer.c \
	lib/model/error.c \
	lib/model/lookup.c \
	lib/model/lookup.h \
	lib/model/nearest.c \
	lib/model/nearest.h \
	lib/model/notice.c \
	lib/model/path.c \
	lib/model/path.h \
	lib/model/range_map.c \
	lib/model/range_map.h \
	lib/model/schema.c \
	lib/model/value.c \
	lib/pipeline/bound.c \
	lib/pipeline/bound.h \
	lib/pipeline/conversion.c \
	lib/pipeline/conversion.h \
	lib/pipeline/extent.c \
	lib/pipeline/extent.h \
	lib/pipeline/feeder.c \
	lib/pipeline/feeder.h \
	lib/pipeline/inputs.c \
	lib/pipeline/inputs.h \
	lib/pipeline/merge.c \
	lib/pipeline/merge.h \
	lib/pipeline/monitor.h \
	lib/pipeline/options.c \
	lib/pipeline/plugins.c \
	lib/pipeline/reader.c \
	lib/pipeline/report.c \
	lib/pipeline/report.h \
	lib/pipeline/rounds.c \
	lib/pipeline/rounds.h \
	lib/pipeline/search.c \
	lib/pipeline/search.h \
	lib/pipeline/selection.c \
	lib/pipeline/selection.h \
	lib/pipeline/settings.c \
	lib/pipeline/timeline.c \
	lib/pipeline/timeline.h \
	lib/pipeline/workers.c \
	lib/pipeline/workers.h \
	lib/print/builder.c \
	lib/print/builder.h \
	lib/print/conversion.c \
	lib/print/conversion.h \
	lib/print/digits.c \
	lib/print/digits.h \
	lib/print/escape.c \
	lib/print/escape.h \
	lib/print/floats.c \
	lib/print/floats.h \
	lib/print/json.c \
	lib/print/json.h \
	lib/print/message.c \
	lib/print/message.h \
	lib/print/printer.c \
	lib/print/printer.h \
	lib/print/program.h \
	lib/print/template.c \
	lib/print/template.h \
	lib/print/times.c \
	lib/print/times.h \
	lib/select/check.c \
	lib/select/check.h \
	lib/select/condition.c \
	lib/select/condition.h \
	lib/select/expression.c \
	lib/select/expression.h \
	lib/select/filter.c \
	lib/select/filter.h \
	lib/select/glob.c \
	lib/select/glob.h \
	lib/symbols/binary.c \
	lib/symbols/binary.h \
	lib/symbols/cache.c \
	lib/symbols/cache.h \
	lib/symbols/program.c \
	lib/symbols/program.h \
	lib/symbols/table.c \
	lib/symbols/table.h \
	lib/transform/debug_info.c \
	lib/transform/debug_info.h \
	lib/transform/memory_map.c \
	lib/transform/memory_map.h

libcore_la_SOURCES += formats/ctf/tsdl/grammar.y formats/ctf/tsdl/lexer.l
if HAVE_JSON_C
libcore_la_SOURCES += $(ctf2_sources)
endif
ctf2_sources = \
	formats/ctf/ctf2/ctf2.h \
	formats/ctf/ctf2/fields.c \
	formats/ctf/ctf2/fragments.c \
	formats/ctf/ctf2/parser.h \
	formats/ctf/ctf2/properties.c \
	formats/ctf/ctf2/ranges.c \
	formats/ctf/ctf2/scopes.c \
	formats/ctf/ctf2/sequence.c

libcore_la_SOURCES += formats/ftrace/ftrace.c
if HAVE_LIBTRACEEVENT
libcore_la_SOURCES += $(ftrace_sources)
endif
ftrace_sources = \
	formats/ftrace/dat.c \
	formats/ftrace/decode.c \
	formats/ftrace/expression.c \
	formats/ftrace/expression.h \
	formats/ftrace/folder.c \
	formats/ftrace/format.c \
	formats/ftrace/format.h \
	formats/ftrace/frame.c \
	formats/ftrace/input.c \
	formats/ftrace/input.h \
	formats/ftrace/kernel.c \
	formats/ftrace/kernel.h \
	formats/ftrace/kind.c \
	formats/ftrace/kind.h \
	formats/ftrace/message.c \
	formats/ftrace/message.h \
	formats/ftrace/page.h \
	formats/ftrace/piece.c \
	formats/ftrace/piece.h \
	formats/ftrace/pointers.c \
	formats/ftrace/printk.c \
	formats/ftrace/printk.h \
	formats/ftrace/recording.c \
	formats/ftrace/recording.h \
	formats/ftrace/soundness.c \
	formats/ftrace/soundness.h \
	formats/ftrace/stream.h \
	formats/ftrace/strings.c \
	formats/ftrace/timing.c \
	formats/ftrace/timing.h

AM_YFLAGS = -d
BUILT_SOURCES = formats/ctf/tsdl/grammar.c
AR_FLAGS = cr
lib/pipeline/plugins.lo: Makefile

check_PROGRAMS = tests/unit-tests
tests_unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)
tests_unit_tests_SOURCES = \
	tests/unit/bits.c \
	tests/unit/escape.c \
	tests/unit/main.c \
	tests/unit/numbers.c \
	tests/unit/pipeline.c \
	tests/unit/printf.c \
	tests/unit/range_map.c \
	tests/unit/reader.c \
	tests/unit/select.c \
	tests/unit/suites.h \
	tests/unit/times.c \
	tests/unit/tsdl.c

EXTRA_PROGRAMS = tests/fuzz-target
tests_fuzz_target_SOURCES = tests/fuzz/target.c
tests_fuzz_target_LDFLAGS = -fsanitize=fuzzer

cli_tests = \
	tests/cli/test_archives.py \
	tests/cli/test_ctf_fields.py \
	tests/cli/test_ctf_output.py \
	tests/cli/test_ctf_traces.py \
	tests/cli/test_ctf_versions.py \
	tests/cli/test_damage.py \
	tests/cli/test_debug_info.py \
	tests/cli/test_filters.py \
	tests/cli/test_follow.py \
	tests/cli/test_ftrace.py \
	tests/cli/test_library.py \
	tests/cli/test_limits.py \
	tests/cli/test_live.py \
	tests/cli/test_log.py \
	tests/cli/test_manual.py \
	tests/cli/test_outputs.py \
	tests/cli/test_perfetto.py \
	tests/cli/test_program.py \
	tests/cli/test_ring.py \
	tests/cli/test_selection.py \
	tests/cli/test_simpletrace.py \
	tests/cli/test_tables.py \
	tests/cli/test_trace_cmd.py

TESTS = tests/corpus.sh $(check_PROGRAMS) $(cli_tests)
TEST_EXTENSIONS = .py .sh
PY_LOG_COMPILER = $(PYTHON) -B
LOG_COMPILER = $(EMULATOR)
AM_TESTS_ENVIRONMENT = export CTFCONV=$(abs_builddir)/$(tested) CFLAGS='$(CFLAGS)' \
	EMULATOR='$(EMULATOR)';

# A build for another machine is tested through a script that runs it in $(EMULATOR).
tested = $(if $(EMULATOR),emulated/)ctfconv
check_SCRIPTS = emulated/ctfconv
CLEANFILES = $(check_SCRIPTS)
emulated/ctfconv: Makefile
	$(AM_V_GEN)$(MKDIR_P) emulated
	$(AM_V_at)printf '#!/bin/sh\nexec $$EMULATOR "%s" "$$@"\n' '$(abs_builddir)/ctfconv' >$@
	$(AM_V_at)chmod +x $@

dist_doc_DATA = CHANGELOG.md CONTRIBUTING.md README.md
manualdir = $(docdir)/doc
dist_manual_DATA = \
	doc/architecture.md \
	doc/babeltrace.md \
	doc/command-line.md \
	doc/ctf.md \
	doc/damage.md \
	doc/debug-info.md \
	doc/kernel.md \
	doc/library.md \
	doc/live.md \
	doc/logs.md \
	doc/outputs.md \
	doc/perfetto.md \
	doc/perfetto.png \
	doc/performance.md \
	doc/qemu.md \
	doc/ring.md \
	doc/selecting.md

# tests/cli can't be named whole: the build has a folder of that name too, for the logs.
EXTRA_DIST = .ci .clang-format .clang-tidy .flake8 LICENSE bench debian dev examples \
	tests/corpus.sh tests/fuzz/run.py tests/leaks.txt $(cli_tests) \
	tests/cli/harness.py \
	tests/cli/kernel_trace.py \
	tests/cli/mock_relay.py \
	tests/cli/qemu_log.py \
	tests/cli/random_ctf2.py \
	tests/cli/random_trace.py \
	tests/cli/ring_pages.py \
	tests/cli/samples.py \
	tests/cli/shop.py

dist-hook:
	find '$(distdir)' -name __pycache__ -prune -exec rm -rf {} +

.PHONY: print-lint-flags
print-lint-flags:
	@echo $(DEFS) -I$(abs_builddir) -I$(abs_srcdir) -I$(abs_srcdir)/include -include config.h \
		-DPLUGIN_FOLDER=NULL $(CORE_CFLAGS) $(AM_CFLAGS) $(POPT_CFLAGS) $(CHECK_CFLAGS)
