# `make help` lists the targets. V=1 shows the commands that build.

BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^.define SPG_VERSION "\(.*\)"/\1/p' include/sprague.h)
SONAME := libsprague.so.$(firstword $(subst ., ,$(VERSION)))

# ---- What the project needs, as pkg-config module:Debian package ----

LIBRARY_NEEDS := libzstd:libzstd-dev zlib:zlib1g-dev liblzma:liblzma-dev
COMMAND_NEEDS := libzstd:libzstd-dev liblzma:liblzma-dev libisal:libisal-dev libarchive:libarchive-dev jansson:libjansson-dev yaml-0.1:libyaml-dev
BUILD_NEEDS := $(sort $(LIBRARY_NEEDS) $(COMMAND_NEEDS))
TEST_NEEDS := $(BUILD_NEEDS) criterion:libcriterion-dev

modules = $(foreach need,$1,$(firstword $(subst :, ,$(need))))
packages = $(foreach need,$1,$(lastword $(subst :, ,$(need))))
libs = $(shell $(PKG_CONFIG) --libs $(call modules,$1)) -pthread

PACKAGES := build-essential pkg-config $(call packages,$(TEST_NEEDS)) \
	zstd zip unzip p7zip-full xz-utils bzip2 isal time python3 graphviz

# Only some targets need these: make deps MORE_PACKAGES='$(INSTALL_TEST_PACKAGES)'
INSTALL_TEST_PACKAGES := git dpkg-dev man-db groff-base zsh fish
CLUSTER_TEST_PACKAGES := parallel slurm-wlm munge
DRIVER_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user clang libclang-rt-dev
LINT_PACKAGES := clang-format clang-tidy shellcheck flake8 mypy
CI_PACKAGES := $(INSTALL_TEST_PACKAGES) $(DRIVER_PACKAGES) $(LINT_PACKAGES) gcovr

# ---- Flags. Those that the code depends on stay out of CFLAGS, which is the user's. ----

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wcast-qual -Wwrite-strings
SOURCE_FLAGS := -std=c17 -D_GNU_SOURCE -Iinclude -Isrc/lib \
	$(shell $(PKG_CONFIG) --silence-errors --cflags $(call modules,$(BUILD_NEEDS)))
TOOL_FLAGS := -Isrc/tools
CLI_FLAGS := $(TOOL_FLAGS) -Isrc
TEST_FLAGS := $(TOOL_FLAGS) -Itests -DSPRAGUE_BUILD='"$(abspath $(BUILD))"' -DSPRAGUE_ROOT='"$(CURDIR)"'
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) -pthread -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

# A recipe line that starts with $(call show,WORD) prints one short line, or itself with V=1.
show = $(if $(filter 1,$(V)),,@printf '  %-4s %s\n' '$1' '$(or $2,$(patsubst $(BUILD)/obj/%.o,%.c,$@))';)
QUIET = $(if $(filter 1,$(V)),,@)

# ---- Sources. The library cannot include a header of the tools, nor they one of the command. ----

KEEPER := src/tools/programs/keeper
sources = $(sort $(shell find $1 -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(KEEPER)/%,$(call sources,$1)))

# $(call embedded,NAME) is an object that holds the files of EMBEDDED_NAME, as the array of that name.
embedded = $(1:%=$(BUILD)/obj/embedded/%.o)
EMBEDDED_KEEPER := $(BUILD)/keeper/main $(BUILD)/keeper/library.so $(KEEPER)/copies.py
EMBEDDED_ADAPTERS := $(sort $(wildcard src/tools/uploads/adapters/*))
EMBEDDED_HEADER := include/sprague.h
EMBEDDED_VALIDATOR := src/tools/uploads/validator/parts.hpp
EMBEDDED_PROBLEMS := $(sort $(wildcard problems/*.spg))

# The command deflates and takes checksums with ISA-L. The library takes them with zlib, since it
# must link statically, and Debian has no static ISA-L.
ISAL_OBJECTS := $(BUILD)/obj/src/lib/io/checksum_isal.o $(BUILD)/obj/src/lib/io/encoder.o
LIBRARY_OBJECTS := $(filter-out $(ISAL_OBJECTS),$(call objects,src/lib)) $(call embedded,PROBLEMS)
TOOL_OBJECTS := $(call objects,src/tools) $(call embedded,KEEPER HEADER ADAPTERS VALIDATOR) $(ISAL_OBJECTS) \
	$(filter-out %/checksum_zlib.o,$(LIBRARY_OBJECTS))
CLI_OBJECTS := $(call objects,src/cli)
TEST_OBJECTS := $(call objects,$(addprefix tests/,support lib tools cli faults))

.PHONY: all help deps clean needs test-needs
.DELETE_ON_ERROR:

all: $(BUILD)/sprague $(BUILD)/libsprague.a $(BUILD)/libsprague.so ## build the command and the library

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile

# Nothing else may start before the packages are there, even with -j.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
needs test-needs: deps
endif

# Newer releases of Ubuntu keep the layouts that `explain` draws with in a package of their own.
NEATO_PACKAGE = $$(apt-cache pkgnames libgvplugin-neato-layout)

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
deps: ## install the Debian or Ubuntu packages that building and testing need
	$(AS_ROOT) apt-get update -qq
	$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq -y --no-install-recommends $(PACKAGES) $(MORE_PACKAGES) $(NEATO_PACKAGE)

define require
@command -v $(PKG_CONFIG) >/dev/null || { echo "pkg-config is missing: run 'make deps'" >&2; exit 1; }
@for need in $1; do $(PKG_CONFIG) --exists $${need%:*} || { \
	echo "$${need%:*} is missing: install the package $${need#*:}, or run 'make deps'" >&2; \
	exit 1; }; done
endef

needs:
	$(call require,$(BUILD_NEEDS))

test-needs:
	$(call require,$(TEST_NEEDS))

clean: ## remove all that was built
	rm -rf $(BUILD)

# ---- The command and the library ----

$(BUILD)/obj/src/tools/%.o: FOLDER_FLAGS := $(TOOL_FLAGS)
$(BUILD)/obj/src/cli/%.o: FOLDER_FLAGS := $(CLI_FLAGS)
$(BUILD)/obj/src/%.o: src/%.c | needs
	@mkdir -p $(@D)
	$(call show,CC) $(COMPILE) $(FOLDER_FLAGS) -MMD -MP -c -o $@ $<

# The folders are listed too, so that removing a file is noticed.
.SECONDEXPANSION:
.PRECIOUS: $(BUILD)/embedded/%.c
$(BUILD)/embedded/%.c: src/embed.sh $$(EMBEDDED_$$*) $$(dir $$(EMBEDDED_$$*))
	@mkdir -p $(@D)
	$(call show,GEN) sh src/embed.sh EMBEDDED_$* $(EMBEDDED_$*) >$@

$(BUILD)/obj/embedded/%.o: $(BUILD)/embedded/%.c | needs
	@mkdir -p $(@D)
	$(call show,CC,$<) $(COMPILE) -MMD -MP -c -o $@ $<

# The keeper runs users' programs, and is loaded into them, so it gets no instrumentation.
KEEPER_PARTS := $(addprefix $(KEEPER)/,serve.c family.c write_lock.c)
KEEPER_NEEDS := $(KEEPER_PARTS) $(wildcard $(KEEPER)/*.h) src/tools/programs/usage.h
BUILD_KEEPER = $(filter-out -fsanitize% -fno-sanitize% --coverage -fprofile% -pg -static%,$(COMPILE) $(LDFLAGS)) \
	$(TOOL_FLAGS) -s -Wl,-z,now -o $@ $< $(KEEPER_PARTS)

$(BUILD)/keeper/main: $(KEEPER)/main.c $(KEEPER_NEEDS) | $(BUILD)/keeper/
	$(call show,CC,$<) $(BUILD_KEEPER)

$(BUILD)/keeper/library.so: $(KEEPER)/library.c $(KEEPER_NEEDS) | $(BUILD)/keeper/
	$(call show,CC,$<) $(BUILD_KEEPER) -shared

$(BUILD)/keeper/:
	@mkdir -p $@

# Plug-ins call the functions of sprague.h in the command itself, so it exports them.
COMMAND_LIBS = $(call libs,$(COMMAND_NEEDS)) -lm
LINK_COMMAND = $(LINK) -rdynamic -o $@ $^ -Wl,--as-needed $(COMMAND_LIBS) -ldl

# The command loads each library at its first call: see src/cli/lazy_stubs.S. It is first linked in
# the usual way, to learn which functions it needs from which library.
$(BUILD)/obj/sprague-eager: $(CLI_OBJECTS) $(TOOL_OBJECTS)
	$(call show,LD) $(LINK_COMMAND)

$(BUILD)/obj/lazy_stubs.o: src/cli/lazy_stubs.S src/cli/lazy_functions.sh $(BUILD)/obj/sprague-eager
	$(QUIET)sh src/cli/lazy_functions.sh $(BUILD)/obj/sprague-eager $(COMMAND_LIBS) >$(@D)/lazy_functions.inc
	$(call show,AS,$<) $(CC) $(CPPFLAGS) $(CFLAGS) -I$(@D) -c -o $@ $<

$(BUILD)/sprague: $(CLI_OBJECTS) $(TOOL_OBJECTS) $(BUILD)/obj/lazy_stubs.o
	$(call show,LD) $(LINK_COMMAND)

# Linked into one object first, so that its internal names cannot clash with a program's. Only
# machine code can be treated so, and after -flto gcc needs to be told to make it.
NO_LTO = $(if $(filter -flto%,$(CFLAGS)),$(shell \
	$(CC) -flinker-output=nolto-rel -E -xc /dev/null >/dev/null 2>&1 && echo -flinker-output=nolto-rel))
$(BUILD)/libsprague.a: $(LIBRARY_OBJECTS)
	$(call show,AR) $(CC) $(filter -m% -flto% -O%,$(CFLAGS)) $(NO_LTO) -r -nostdlib \
		-o $(BUILD)/obj/libsprague.o $^
	$(QUIET)$(OBJCOPY) --localize-hidden $(BUILD)/obj/libsprague.o
	$(QUIET)$(AR) rcs $@ $(BUILD)/obj/libsprague.o

$(BUILD)/libsprague.so: $(LIBRARY_OBJECTS)
	$(call show,LD) $(LINK) -shared -Wl,-soname,$(SONAME) -o $@.$(VERSION) $^ $(call libs,$(LIBRARY_NEEDS))
	$(QUIET)ln -sf libsprague.so.$(VERSION) $(BUILD)/$(SONAME)
	$(QUIET)ln -sf $(SONAME) $@

# ---- Installing and packaging ----

.PHONY: install uninstall dist deb test-install

# The GNU conventions spell these in lower case, and that works too.
PREFIX ?= /usr/local
ifeq ($(origin prefix),command line)
PREFIX := $(prefix)
endif
BINDIR ?= $(or $(bindir),$(or $(exec_prefix),$(PREFIX))/bin)
LIBDIR ?= $(or $(libdir),$(or $(exec_prefix),$(PREFIX))/lib)
INCLUDEDIR ?= $(or $(includedir),$(PREFIX)/include)
DATADIR ?= $(or $(datadir),$(datarootdir),$(PREFIX)/share)
MANDIR ?= $(or $(mandir),$(DATADIR)/man)
DOCDIR ?= $(or $(docdir),$(DATADIR)/doc/sprague)
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d
LDCONFIG ?= /sbin/ldconfig

# It writes the manual page and the completions, so a cross build must name one that runs here.
NATIVE_SPRAGUE ?= $(BUILD)/sprague

DOCS = $(wildcard README.md CHANGELOG.md docs/*.md docs/*.svg docs/examples/*.c docs/examples/*.sh docs/examples/*.spg \
	docs/examples/powers/*.* docs/examples/powers/*/*)
PC_LINES = 'prefix=$(call pc_path,$(PREFIX))' \
	'libdir=$(call pc_path,$(LIBDIR))' 'includedir=$(call pc_path,$(INCLUDEDIR))' '' \
	'Name: sprague' 'Description: Solves contest games in bulk' \
	'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lsprague' \
	'Libs.private: $(call libs,$(LIBRARY_NEEDS))'
pc_path = $(subst $() ,\ ,$1)

# The one list of what is installed. $1 names a macro that gets a path and the command to make it.
define each_installed
$(call $1,$(BINDIR)/sprague,install -m 755 $(BUILD)/sprague)
$(call $1,$(INCLUDEDIR)/sprague.h,install -m 644 include/sprague.h)
$(call $1,$(LIBDIR)/libsprague.a,install -m 644 $(BUILD)/libsprague.a)
$(call $1,$(LIBDIR)/libsprague.so.$(VERSION),install -m 644 $(BUILD)/libsprague.so.$(VERSION))
$(call $1,$(LIBDIR)/$(SONAME),ln -sf libsprague.so.$(VERSION))
$(call $1,$(LIBDIR)/libsprague.so,ln -sf $(SONAME))
$(call $1,$(LIBDIR)/pkgconfig/sprague.pc,printf '%s\n' $(PC_LINES) >)
$(call $1,$(MANDIR)/man1/sprague.1,$(NATIVE_SPRAGUE) --generate man >)
$(call $1,$(BASHDIR)/sprague,$(NATIVE_SPRAGUE) --generate bash >)
$(call $1,$(ZSHDIR)/_sprague,$(NATIVE_SPRAGUE) --generate zsh >)
$(call $1,$(FISHDIR)/sprague.fish,$(NATIVE_SPRAGUE) --generate fish >)
$(foreach doc,$(DOCS),$(call $1,$(DOCDIR)/$(doc),install -m 644 $(doc)))
endef

define put
$(call show,PUT,$(DESTDIR)$1) umask 022 && mkdir -p "$$(dirname '$(DESTDIR)$1')" && $2 '$(DESTDIR)$1'

endef

define remove
$(call show,RM,$(DESTDIR)$1) rm -f '$(DESTDIR)$1'

endef

# Not every shell expands the ~ in PREFIX=~/.local.
CHECK_PREFIX = $(if $(filter-out /%,$(firstword $(PREFIX))),$(error PREFIX must start with /))
REFRESH_LOADER = $(if $(DESTDIR)$(filter-out 0,$(shell id -u)),,$(LDCONFIG))

install: all ## install under PREFIX (/usr/local), staged in DESTDIR if that is set
	$(CHECK_PREFIX)
	$(call each_installed,put)
	$(QUIET)$(REFRESH_LOADER)

uninstall: ## remove what install put there
	$(CHECK_PREFIX)
	$(call each_installed,remove)
	$(QUIET)test ! -d '$(DESTDIR)$(DOCDIR)' || find '$(DESTDIR)$(DOCDIR)' -type d -empty -delete
	$(QUIET)$(REFRESH_LOADER)

dist: ## make a source tarball in the build folder
	@mkdir -p $(BUILD)
	$(call show,TAR,$(BUILD)/sprague-$(VERSION).tar.gz) packaging/dist.sh $(BUILD) $(VERSION)

deb: all ## make a Debian package in the build folder; MAINTAINER='Name <address>' overrides git's
	$(QUIET)MAKE='$(MAKE)' packaging/deb.sh $(BUILD) $(VERSION)

test-install: ## install from a git URL, the tarball and the package, and use each copy
	tests/install/run.sh

# ---- Tests ----

.PHONY: test test-asan test-cluster

$(BUILD)/obj/tests/%.o: tests/%.c | test-needs
	@mkdir -p $(@D)
	$(call show,CC) $(COMPILE) $(TEST_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/sprague-tests: $(TEST_OBJECTS) $(TOOL_OBJECTS)
	$(call show,LD) $(LINK) -o $@ $^ $(call libs,$(TEST_NEEDS)) -lm

# It runs before a sanitizer is ready, so it is built without CFLAGS. It brings the command's
# libraries, which each forked run would otherwise load again.
$(BUILD)/fault-shim.so: tests/programs/shim.c
	@mkdir -p $(@D)
	$(call show,CC,$<) $(CC) $(SOURCE_FLAGS) $(WARNINGS) -O1 -g -fPIC -shared -o $@ $< \
		-Wl,--no-as-needed $(COMMAND_LIBS) -ldl

$(BUILD)/fault-embedder: $(BUILD)/obj/tests/programs/embedder.o $(BUILD)/libsprague.a
	$(call show,LD) $(LINK) -o $@ $^ $(call libs,$(LIBRARY_NEEDS))

# Programs that many tests run are built once, as their users would build them.
$(BUILD)/examples/%.so: docs/examples/%.c include/sprague.h
	@mkdir -p $(@D)
	$(call show,CC,$<) $(CC) -Iinclude -O1 -shared -fPIC -o $@ $<

$(BUILD)/contestant: tests/programs/contestant.c
	@mkdir -p $(@D)
	$(call show,CC,$<) $(CC) -O1 -o $@ $<

TEST_PROGRAMS := $(addprefix $(BUILD)/,sprague-tests fault-shim.so fault-embedder contestant \
	$(patsubst %,examples/%.so,leaves christmas coins divisors))

# The tests start Python itself, since a wrapper such as pyenv's takes several times as long.
test: all $(TEST_PROGRAMS) ## run the tests; ONLY='suite/*' picks some
	PATH="$$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$$PATH" \
		timeout 900 $(BUILD)/sprague-tests $(if $(ONLY),--filter '$(ONLY)')

# Without these options a leak or undefined behaviour would be reported and still pass, and
# the shim that injects faults could not be loaded. The rule of one definition is that of C++, and
# only slows each start. -g1 is enough for the lines in a report. With TRAP=1, undefined behaviour
# is reported by its line alone. That and -no-pie halve the time that the command takes to start.
SANITIZE := -O1 -g1 -fsanitize=address,undefined \
	$(if $(TRAP),-fsanitize-undefined-trap-on-error,-fno-sanitize-recover=all)
test-asan: ## run the tests under AddressSanitizer and UBSan; SWEEP_STEP=N injects only every Nth fault
	FAULT_SWEEP_STEP=$(SWEEP_STEP) UBSAN_OPTIONS=abort_on_error=1 \
		ASAN_OPTIONS=abort_on_error=1:handle_sigill=1:verify_asan_link_order=0:detect_odr_violation=0 \
		$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' LDFLAGS='$(LDFLAGS) -no-pie' test

test-cluster: $(BUILD)/sprague ## run shards under GNU parallel and a one-node Slurm; needs root
	tests/cluster/run.sh $<

# ---- Tests that cannot run under Criterion ----

.PHONY: test-tsan test-neon fuzz fuzz-short

support = $(1:%=$(BUILD)/obj/tests/support/%.o)
KERNEL_CHECK_OBJECTS := $(call support,kernels guard avx512_model) $(call objects,src/lib/base src/lib/scan)
AUDIT_OBJECTS := $(call support,audit formats formats_input notation notation_value plain \
	plain_structure problems reader reader_limits reader_structure reader_tokens samples streams) \
	$(call objects,src/tools/gen src/tools/per_game) $(LIBRARY_OBJECTS)

$(BUILD)/driver-kernels: $(BUILD)/obj/tests/drivers/kernels.o $(KERNEL_CHECK_OBJECTS)
	$(call show,LD) $(LINK) -o $@ $^

$(BUILD)/driver-audit: $(BUILD)/obj/tests/drivers/audit.o $(AUDIT_OBJECTS)
	$(call show,LD) $(LINK) -o $@ $^ $(call libs,$(LIBRARY_NEEDS)) -lm

$(BUILD)/fuzz-scan: $(BUILD)/obj/tests/fuzz/scan.o $(KERNEL_CHECK_OBJECTS)
	$(call show,LD) $(LINK) -fsanitize=fuzzer -o $@ $^

$(BUILD)/fuzz-inflate: $(BUILD)/obj/tests/fuzz/inflate.o $(call support,deflate) $(AUDIT_OBJECTS)
	$(call show,LD) $(LINK) -fsanitize=fuzzer -o $@ $^ $(call libs,$(LIBRARY_NEEDS)) -lm

$(BUILD)/fuzz-problem: $(BUILD)/obj/tests/fuzz/problem.o $(call support,random_limits) $(AUDIT_OBJECTS) \
		$(call objects,src/tools/uploads/validator) $(call embedded,VALIDATOR)
	$(call show,LD) $(LINK) -fsanitize=fuzzer -o $@ $^ $(call libs,$(LIBRARY_NEEDS)) -lm

$(BUILD)/fuzz-engine: $(BUILD)/obj/tests/fuzz/engine.o $(AUDIT_OBJECTS)
	$(call show,LD) $(LINK) -fsanitize=fuzzer -o $@ $^ $(call libs,$(LIBRARY_NEEDS)) -lm

test-tsan: export TSAN_OPTIONS := halt_on_error=1
test-tsan: ## run the engine and the command under ThreadSanitizer
	$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' \
		$(addprefix $(BUILD)/tsan/,driver-audit sprague examples/divisors.so examples/coins.so)
	timeout 900 $(BUILD)/tsan/driver-audit
	timeout 900 tests/drivers/threads.sh $(BUILD)/tsan

test-neon: ## cross-compile the NEON kernel, and compare it with the scalar one under qemu
	$(MAKE) BUILD=$(BUILD)/arm64 CC=aarch64-linux-gnu-gcc CFLAGS='-O3 -Werror' LDFLAGS=-static \
		$(BUILD)/arm64/driver-kernels
	timeout 900 qemu-aarch64 $(BUILD)/arm64/driver-kernels neon

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= scan inflate problem engine

# $1 is a target, $2 the folder for the inputs that it finds, and $3 its options. An input that fails
# is left in the build folder. The engine's inputs are then run again on several threads.
FUZZER = $(BUILD)/fuzz/fuzz-$1 -max_len=5000 -len_control=0 -timeout=60 -artifact_prefix=$(BUILD)/fuzz/$1-
define run_fuzzer
mkdir -p $2
$(FUZZER) $3 $2
$(if $(filter engine,$1),FUZZ_THREADS=1 $(FUZZER) -runs=0 -verbosity=0 $2)

endef
FUZZ_COVERAGE := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth
BUILD_FUZZERS = $(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) $(FUZZ_COVERAGE)' \
	$(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz-%)

fuzz: ## fuzz the scanner, the inflater, the problem-file parser and the engine, each for FUZZ_SECONDS (600)
	+$(BUILD_FUZZERS)
	$(foreach name,$(FUZZ_TARGETS),$(call run_fuzzer,$(name),$(BUILD)/fuzz/corpus-$(name),-max_total_time=$(FUZZ_SECONDS)))

# Addresses differ from run to run. So this ignores the values that code compares, just as
# FUZZ_COVERAGE ignores the depth of the stack.
SHORT_FUZZ := -seed=1 -use_cmp=0 -reload=0 -runs=10000 -verbosity=0 -print_funcs=0
fuzz-short: ## the same for a few seconds, on the same inputs each time
	+$(BUILD_FUZZERS)
	rm -rf $(BUILD)/fuzz/short
	$(foreach name,$(FUZZ_TARGETS),$(call run_fuzzer,$(name),$(BUILD)/fuzz/short/$(name),$(SHORT_FUZZ)))

# ---- The soak, and coverage ----

.PHONY: soak coverage

$(BUILD)/soak-repeat: $(BUILD)/obj/tests/soak/repeat.o $(LIBRARY_OBJECTS)
	$(call show,LD) $(LINK) -o $@ $^ $(call libs,$(LIBRARY_NEEDS))

soak: $(BUILD)/sprague $(BUILD)/soak-repeat ## huge inputs, tight limits, a thousand runs; needs 5 GB in TMPDIR
	tests/soak/run.sh $(BUILD)

COVERAGE := $(BUILD)/coverage
coverage: ## run the tests under gcov; fails below 90% of the lines in src/
	test ! -d $(COVERAGE) || find $(COVERAGE) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERAGE) CC=gcc CFLAGS='-O1 --coverage -fprofile-update=atomic' test
	gcovr --filter src/ --exclude '.*/tests/' --txt --html-details $(COVERAGE)/report/ --print-summary \
		--fail-under-line 90 $(COVERAGE)/obj

# ---- Demo and benchmarks ----

.PHONY: demo bench

demo: $(BUILD)/sprague ## generate 300 MB of trees, solve them to a .zst, and show the rate
	$(BUILD)/sprague gen parity --size 300M -n 100000 -o $(BUILD)/demo.in
	$(BUILD)/sprague solve parity $(BUILD)/demo.in -o $(BUILD)/demo.ans.zst -v

BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,tuned plain plain_gen plain_search plain_table add contestant kernels serial leaves.so plain_ends.so plain_domineering.so)

$(BUILD)/bench:
	@mkdir -p $@

# The rivals get every advantage, -march=native included.
$(BUILD)/bench/%: bench/%.c | $(BUILD)/bench
	$(CC) -D_GNU_SOURCE -O3 -march=native -o $@ $<

$(BUILD)/bench/%: bench/%.cpp | $(BUILD)/bench
	$(CXX) -O3 -march=native -o $@ $<

$(BUILD)/bench/contestant: tests/programs/contestant.c | $(BUILD)/bench
	$(CC) -D_GNU_SOURCE -O2 -o $@ $<

$(BUILD)/bench/plain_%.so: docs/examples/%.c bench/plain_minimax.cpp include/sprague.h | $(BUILD)/bench
	$(CC) -Iinclude -O3 -march=native -shared -fPIC -Wl,-Bsymbolic -o $@ $(filter-out %.h,$^) -lstdc++

$(BUILD)/bench/leaves.so: docs/examples/leaves.c include/sprague.h | $(BUILD)/bench
	$(CC) -Iinclude -O2 -shared -fPIC -o $@ $<

$(BUILD)/bench/kernels $(BUILD)/bench/serial: $(BUILD)/bench/%: bench/%.c $(LIBRARY_OBJECTS) | $(BUILD)/bench
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(call libs,$(LIBRARY_NEEDS))

bench: $(BUILD)/sprague $(BENCH_PROGRAMS) ## run the benchmarks; ONLY='games gen' picks some, WRITE=1 updates the docs, SMOKE=1 runs them tiny
	BUILD=$(BUILD) python3 -B bench/run.py $(ONLY) $(if $(WRITE),--write)

# ---- Lint ----

.PHONY: lint format typecheck

C_FILES := $(shell find include src tests bench docs -name '*.[ch]' -o -name '*.[ch]pp' 2>/dev/null | sort)
HEADERS := $(filter %.h,$(C_FILES))
SHELL_FILES = $(wildcard .ci/run) $(shell find packaging src tests bench docs -name '*.sh' 2>/dev/null)
PYTHON_FILES = $(shell find src tests bench docs -name '*.py' 2>/dev/null)

format: ## format the C files in place
	$(QUIET)clang-format -i $(C_FILES)

# How many states the analyzer follows in one function. This is clang's own number.
ANALYZER_STATES ?= 225000
TIDY_FLAGS = $(SOURCE_FLAGS) $(CLI_FLAGS) $(TEST_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STATES)

# Huge pages save the analyzer a tenth of its time.
$(BUILD)/tidy/%.ok: export GLIBC_TUNABLES := glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(HEADERS)
	@mkdir -p $(@D)
	$(call show,TIDY,$<) clang-tidy --quiet $< -- $(TIDY_FLAGS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES))) ## clang-format, clang-tidy, shellcheck, flake8, mypy
	$(QUIET)clang-format --dry-run --Werror $(C_FILES)
	$(if $(SHELL_FILES),shellcheck $(SHELL_FILES))
	$(if $(PYTHON_FILES),flake8 --max-line-length 100 $(PYTHON_FILES))
	$(if $(PYTHON_FILES),mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON_FILES))

TYPECHECK := $(SOURCE_FLAGS) $(CLI_FLAGS) $(WARNINGS) -Werror -fsyntax-only

$(BUILD)/typecheck/%.c.ok: %.c $(HEADERS) | needs
	@mkdir -p $(@D)
	$(call show,TYPE,$<) gcc $(TYPECHECK) $< && clang $(TYPECHECK) $<
	@touch $@

$(BUILD)/typecheck/%.h.ok: %.h $(HEADERS) | needs
	@mkdir -p $(@D)
	@printf '#include "%s"\nint main(void) { return 0; }\n' $< >$@.c
	$(call show,TYPE,$<) gcc $(TYPECHECK) -I. $@.c && clang $(TYPECHECK) -I. $@.c
	@touch $@

# An upload defines these before the C++ that it carries.
ADAPTER_SETTINGS := -DSPRAGUE_IS_INTERACTOR=1 -DANY_CASE=1 -DLINES=1 -DHAS_TOLERANCE=1 \
	-DABSOLUTE=1e-6 -DRELATIVE=1e-6
$(BUILD)/typecheck/%pp.ok: %pp
	@mkdir -p $(@D)
	$(call show,TYPE,$<) for compiler in g++ clang++; do $$compiler -std=c++11 -Wall -Wextra -Wpedantic -Wshadow \
		-Werror -fsyntax-only $(ADAPTER_SETTINGS) -include $< -xc++ /dev/null || exit; done
	@touch $@

typecheck: $(patsubst %,$(BUILD)/typecheck/%.ok,$(filter include/% src/%,$(C_FILES))) ## compile the source, and each header alone, with gcc and clang; warnings are errors

# The compiler writes these, so make must not look for a rule that would.
$(BUILD)/obj/%.d: ;
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
