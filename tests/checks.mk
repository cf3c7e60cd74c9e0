# Second builds of the sources: with the sanitizers (make test SANITIZE=1), and for make fuzz.

SANITIZERS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

SANITIZED := $(BUILD)/sanitized
SANITIZED_TESTS := $(patsubst %.c,$(BUILD)/%-sanitized,$(wildcard tests/unit/*.c))
# GCC's UBSan ignores log_path when it is a shared library beside ASan's. Without -no-pie, a kernel
# with 32 bits of address randomization now and then loads the program where ASan's heap goes.
SANITIZED_LINK = $(CC) $(SANITIZERS) -no-pie $(LDFLAGS) \
	$(if $(findstring clang,$(shell $(CC) --version)),,-static-libasan -static-libubsan)

ifneq ($(SANITIZE),)
test-programs: hpcpkg-sanitized $(SANITIZED_TESTS)
endif

$(SANITIZED)/%.o: %.c | has-libraries
	@mkdir -p $(@D)
	@echo "CC $< (sanitized)"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(SANITIZERS) -MMD -MP -c -o $@ $<

# Each is beside its plain program, so that it finds the same data.
hpcpkg-sanitized: $(OBJECTS:$(BUILD)/%=$(SANITIZED)/%) $(SANITIZED)/tests/sanitize/solv_realloc.o \
	$(CARRIED)
	@echo "LINK $@"
	@$(SANITIZED_LINK) -o $@ $^ $(LIBRARY_LIBS)

$(SANITIZED_TESTS): $(BUILD)/%-sanitized: $(SANITIZED)/%.o $(STAGES:$(BUILD)/%=$(SANITIZED)/%) \
	$(CARRIED)
	@mkdir -p $(@D)
	@$(SANITIZED_LINK) -o $@ $^ $(LIBRARY_LIBS)

FUZZED := $(BUILD)/fuzz
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 20
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZ ?= $(basename $(notdir $(FUZZ_SOURCES)))
# All that the targets call.
FUZZED_SOURCES := $(wildcard src/base/*.c src/model/*.c) src/fetch/unpack.c \
	src/resolve/modules_read.c src/root/key_split.c src/publish/ledger.c
TIDIED += $(FUZZ_SOURCES:%.c=$(BUILD)/%.tidied) $(BUILD)/tests/sanitize/solv_realloc.tidied
SHELL_FILES += tests/fuzz/run

.PHONY: fuzz
fuzz:
	@deps/host/install build fuzz
	@$(MAKE) --no-print-directory -j$(JOBS) $(FUZZ:%=$(FUZZED)/tests/fuzz/%)
	@tests/fuzz/run $(FUZZED) $(FUZZ_SECONDS) $(FUZZ)

$(FUZZED)/%.o: %.c | has-libraries
	@mkdir -p $(@D)
	@echo "CC $< (for fuzzing)"
	@$(FUZZ_CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(SANITIZERS) -fsanitize=fuzzer-no-link -MMD -MP \
		-c -o $@ $<

$(FUZZED)/parsers.a: $(FUZZED_SOURCES:%.c=$(FUZZED)/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

$(FUZZ_SOURCES:%.c=$(FUZZED)/%): %: %.o $(FUZZED)/parsers.a
	@$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer -no-pie $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

-include $(wildcard $(SANITIZED)/*/*/*.d $(FUZZED)/*/*/*.d)
