VERSION := 0.1.0
# SLES and Leap have libsolv only as static archives, and its .pc files leave out libxml2, which
# libsolvext needs. So that is named here, and each of the three comes before what it uses.
LIBRARIES := glib-2.0 yaml-0.1 json-c libcurl libarchive libsolvext libsolv libxml-2.0 rpm libelf \
	libseccomp
BUILD := .build
JOBS := $(shell nproc)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra
# Each is worked out on first use, which is after the set-up has installed the libraries.
# Older GPGMEs have no pkg-config file.
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := $$(patsubst -I%,-isystem %,$$(shell \
	pkg-config --cflags $(LIBRARIES))))$(LIBRARY_CFLAGS)
LIBRARY_LIBS = -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lgpgme -pthread
COMPILE_FLAGS = -std=c11 -iquote src -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DHPCPKG_VERSION='"$(VERSION)"' -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 \
	-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56 $(LIBRARY_CFLAGS) $(WARNINGS)

SOURCES := $(wildcard src/*/*.c)
WRAPPER_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/wrapper/*.c))
OBJECTS := $(filter-out $(WRAPPER_OBJECTS),$(SOURCES:%.c=$(BUILD)/%.o))
# The wrapper program, as hpcpkg carries it.
CARRIED := $(BUILD)/wrapper_bytes.o
STAGES := $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))
TEST_SOURCES := $(wildcard tests/unit/*.c tests/tools/*.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: demo test test-real test-online test-programs bench lint format setup clean has-libraries
.PHONY: check install uninstall dist package
.DELETE_ON_ERROR:
.SECONDARY:

hpcpkg: $(OBJECTS) $(CARRIED)
	@echo "LINK $@"
	@$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/%.o: %.c | has-libraries
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(TEST_PROGRAMS): %: %.o $(STAGES) $(CARRIED)
	@$(CC) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

# It runs in sandboxes alone, on the libraries that src/build/lend.c mounts.
LENT := /hpcpkg-build/lent
$(BUILD)/wrapper: $(WRAPPER_OBJECTS) $(BUILD)/src/base/list.o
	@echo "LINK $@"
	@$(CC) -Wl,-rpath,$(LENT) $(filter-out -static -static-pie,$(LDFLAGS)) -s -o $@ $^ \
		$(shell pkg-config --libs glib-2.0) -Wl,--disable-new-dtags,--dynamic-linker,$(LENT)/loader

$(CARRIED): $(BUILD)/wrapper
	@{ echo 'const unsigned char wrapper_bytes[] = {'; od -An -v -tu1 $< | sed 's/[0-9]\+/&,/g'; \
		echo '}; const unsigned wrapper_size = sizeof wrapper_bytes;'; } | \
		$(CC) $(CFLAGS) -c -x c -o $@ -

has-libraries:
	@pkg-config --print-errors --exists $(LIBRARIES) || \
		{ echo "Run 'make setup' to install what hpcpkg is compiled with." >&2; exit 1; }

setup:
	@deps/host/install build

# A Debian host's own mirror has all that the restricted site needs.
SITE ?= $(shell . /etc/os-release && test "$$ID" = debian && echo restricted)
GPU ?= rocm

# Enterprise Linux has ccache only in EPEL.
demo: setup
	@deps/host/install cache || echo "Going on without ccache, so later builds will be slower." >&2
	@$(MAKE) --no-print-directory -j$(JOBS) hpcpkg
	./hpcpkg build $(strip $(DISTRO:%=--distro %) --gpu $(GPU) $(SITE:%=--site %)) --verify

PREFIX ?= /usr/local
# Where dist and package write.
TO := dist

# The scripts take these from the environment, so that a path may hold any character.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
dist package: export TO := $(TO)

install: hpcpkg
	@packaging/install.sh install

uninstall:
	@packaging/install.sh uninstall

dist:
	@packaging/dist.sh $(VERSION)

package: hpcpkg dist
	@packaging/package.sh $(VERSION)

test-programs: hpcpkg $(TEST_PROGRAMS)

# The quick tests. Unlike the targets below, it installs nothing.
check:
	@$(MAKE) --no-print-directory -j$(JOBS) test-programs
	@C_FILES='$(C_FILES)' SHELL_FILES='$(SHELL_FILES)' TIDIED='$(TIDIED)' tests/run check

test test-real test-online bench:
	@tests/set-up
	@$(MAKE) --no-print-directory -j$(JOBS) test-programs
	@ALL=$(ALL) tests/run $@

C_FILES = $(wildcard src/*/*.[ch] tests/*/*.[ch] tests/real/programs/*.c specs/*/*.[ch] \
	tests/real/programs/fftw/*.c specs/*/*.cu specs/checks/*.cpp specs/checks/*/*.c)
SHELL_FILES = .ci/run deps/host/install tests/run tests/set-up tests/changed-files tests/lint-changed \
	$(wildcard specs/checks/*.sh deps/sandbox/*.sh deps/sandbox/covers/* templates/session.sh templates/ld.sh \
	tests/real/programs/*.sh tests/*/*.bats tests/*/*.bash tests/bench/*.sh packaging/*.sh packaging/*.bash)
TIDIED := $(patsubst %.c,$(BUILD)/%.tidied,$(SOURCES) $(TEST_SOURCES))
# The analyzer's steps for each function. Clang's own limit takes about four times as long.
ANALYZER_LIMIT = $(if $(ALL),,-Xclang -analyzer-config -Xclang max-nodes=40000)

lint:
	@deps/host/install build lint
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck --external-sources $(SHELL_FILES)
	@$(MAKE) --no-print-directory -j$(JOBS) $(if $(ALL),--always-make) $(TIDIED)

$(BUILD)/%.tidied: %.c $(wildcard src/*/*.h) .clang-tidy
	@mkdir -p $(@D)
	@echo "LINT $<"
	@$(CC) $(COMPILE_FLAGS) -O2 -Werror -c -o /dev/null $<
	@clang-tidy --quiet $< -- $(COMPILE_FLAGS) $(ANALYZER_LIMIT) 2>$@.log || \
		{ cat $@.log >&2; exit 1; }
	@touch $@

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD) hpcpkg hpcpkg-sanitized

include tests/checks.mk

-include $(OBJECTS:.o=.d) $(WRAPPER_OBJECTS:.o=.d) $(TEST_PROGRAMS:=.d)
