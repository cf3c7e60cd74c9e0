#include "build/wrappers.h"

#include "base/elf.h"
#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "build/debuginfo.h"
#include "build/lend.h"
#include "plan/places.h"
#include "plan/wrappers.h"
#include "wrapper/script.h"

#include <fcntl.h>
#include <string.h>

/* The Makefile makes these of src/wrapper. */
extern const unsigned char wrapper_bytes[];
extern const unsigned wrapper_size;

/* It comes first, so that kernels which a library picks at run time keep their own CPUs. */
static const char *cpu_flag(const Target *target)
{
    const char *cpu = target->options.cpu_target;
    g_autofree char *name = cpu ? g_strconcat(host_architecture(), "/", cpu, NULL) : NULL;
    FOR_EACH (const Pair, flag, cpu ? target->defaults->cpu_flags : NULL)
        if (flag->text && glob_matches(flag->name, name))
            return arena_printf(target->arena, "%s%s", flag->text, cpu);
    return "";
}

static GPtrArray *last_flags(const Unit *unit, const Language *language)
{
    const char *given =
        pairs_text(unit->component->target->options.compiler_flags, language->flags);
    g_autoptr(GPtrArray) users = strings_split(given, " ");
    GPtrArray *flags = strings_new();
    strings_extend(flags, debuginfo_flags(unit));
    strings_extend(flags, users);
    return flags;
}

static void add_module_folders(const Unit *unit, GPtrArray *flags)
{
    g_autoptr(GPtrArray) folders = strings_new();
    const GPtrArray *closure = unit_closure(unit);
    FOR_EACH (const Unit, earlier, closure)
        places_find(unit->component->target->defaults->fortran_modules, earlier->tree,
                    earlier->prefix, folders);
    FOR_EACH (const char, folder, folders)
        strings_addf(flags, "-I%s", folder);
}

/* Pairs: each name on PATH, and its Language. */
static GPtrArray *names_on_path(const Component *component)
{
    Arena *arena = component->target->arena;
    GPtrArray *names = arena_list(arena);
    FOR_EACH (const Pair, listed, component->target->defaults->compiler_names)
        FOR_EACH (const char, name, listed->values)
            pairs_add(arena, names, name, listed->name);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        const char *real = component_real_compiler(component, &languages[i]);
        g_autofree char *name = g_path_get_basename(real);
        g_autofree char *without_version = text_capture(name, "^(.+)-[0-9.]+$");
        if (!list_find(names, name))
            pairs_add(arena, names, name, languages[i].name);
        if (without_version && !list_find(names, without_version))
            pairs_add(arena, names, without_version, languages[i].name);
    }
    return names;
}

/* The user's own -march=native does reach the compiler, and gives other code on another host. */
static void add_host_cpu(const GPtrArray *flags, Digest *digest)
{
    g_autoptr(GPtrArray) globs = strings_new();
    strings_add(globs, HOST_CPU_FLAGS, NULL);
    gboolean is_for_host = FALSE;
    FOR_EACH (const char, flag, flags)
        is_for_host = is_for_host || globs_match(globs, flag);
    g_autofree char *cpus = is_for_host ? file_read("/proc/cpuinfo", NULL, NULL) : NULL;
    g_autoptr(GPtrArray) lines = strings_split(cpus, "\n");
    g_autoptr(GPtrArray) facts = strings_new();
    FOR_EACH (const char, line, lines)
        if (text_matches(line, "^(model|cpu family|flags|Features|CPU part|cpu)\\s*:"))
            strings_add_once(facts, line);
    FOR_EACH (const char, fact, facts)
        digest_add(digest, fact);
}

void wrappers_add_inputs(const Unit *unit, Digest *digest)
{
    if (!component_is_wrapped(unit->component))
        return;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        g_autoptr(GPtrArray) flags = last_flags(unit, &languages[i]);
        digest_add_strings(digest, flags);
        add_host_cpu(flags, digest);
    }
    if (unit->component->target->options.cpu_target)
        digest_add(digest, cpu_flag(unit->component->target));
    FOR_EACH (const Pair, listed, unit->component->target->defaults->compiler_names)
        digest_add_strings(digest, listed->values);
    if (component_reads_fortran_modules(unit->component))
        digest_add_strings(digest, unit->component->target->defaults->fortran_modules);
}

static GKeyFile *script_new(const char *program)
{
    GKeyFile *script = g_key_file_new();
    g_key_file_set_string(script, SCRIPT_GROUP, SCRIPT_PROGRAM, program);
    return script;
}

static char *script_text(GKeyFile *script)
{
    g_autofree char *keys = g_key_file_to_data(script, NULL, NULL);
    return g_strconcat("#!" WRAPPER_PROGRAM "\n", keys, NULL);
}

static char *script_to_run(const Component *component, const char *real, const GPtrArray *flags)
{
    g_autoptr(GKeyFile) script = script_new(real);
    const char *first = cpu_flag(component->target);
    g_key_file_set_string_list(script, SCRIPT_GROUP, SCRIPT_FIRST_FLAGS, &first, *first != '\0');
    if (flags->len)
        g_key_file_set_string_list(script, SCRIPT_GROUP, SCRIPT_LAST_FLAGS,
                                   (const char *const *)flags->pdata, flags->len);
    /* Of a site's compiler, ccache may not know the flags. The root's GCC has its cover. */
    g_key_file_set_boolean(script, SCRIPT_GROUP, SCRIPT_USES_CCACHE,
                           !compiler_is_sites(component->compiler) &&
                               !component->compiler->is_system);
    return script_text(script);
}

static char *script_to_refuse(const Component *component, const Language *language)
{
    const char *real = component_real_compiler(component, language);
    g_autofree char *message =
        text_is(real, NO_FORTRAN_PROGRAM)
            ? g_strdup_printf("error: %s calls a Fortran compiler, but the compiler %s has none. "
                              "Choose another compiler, or turn Fortran off in the recipe.",
                              component->name, component->compiler->name)
            : g_strdup_printf("error: the build root has no %s. Add %s to 'needs' in the recipe "
                              "of %s.",
                              real, language->need, component->name);
    g_autofree char *quoted = text_shell_word(message);
    return g_strdup_printf("#!/bin/sh\necho %s >&2\nexit 127\n", quoted);
}

static gboolean write_script(const char *folder, const char *inside, const char *text,
                             GError **error)
{
    g_autofree char *path = path_join(folder, path_below(inside, BUILD_WRAPPERS));
    return file_write(path, text, error) &&
           (chmod(path, 0755) == 0 || fail_errno(error, "cannot change the mode of %s", path));
}

static gboolean is_at_hand(const Component *component, const Root *root, const char *program)
{
    g_autofree char *mounted = target_find_mounted(component->target, program);
    g_autofree char *own = path_in_root(root->tree, program);
    return (mounted && path_exists(mounted)) || (own && path_exists(own));
}

static char *script_to_cover(const Component *component, const Language *language,
                             const char *moved)
{
    g_autoptr(GKeyFile) script = script_new(moved);
    g_key_file_set_boolean(script, SCRIPT_GROUP, SCRIPT_IS_COVER, TRUE);
    g_key_file_set_boolean(script, SCRIPT_GROUP, SCRIPT_USES_CCACHE, TRUE);
    g_key_file_set_boolean(script, SCRIPT_GROUP, SCRIPT_PRECOMPILES,
                           language == &languages[LANGUAGE_C]);
    if (component_is_wrapped(component))
        g_key_file_set_string(script, SCRIPT_GROUP, SCRIPT_WRAPPER,
                              component_compiler(component, language));
    return script_text(script);
}

/* Sees to it that a call of this file, by any link and whatever PATH is, reaches the wrapper
 * program. */
static gboolean cover(const Component *component, const Root *root, const Language *language,
                      const char *file, const char *folder, Sandbox *sandbox, GError **error)
{
    g_autofree char *inside = path_join("/", path_below(file, root->tree));
    if (list_find(sandbox->mounts, inside))
        return TRUE;
    g_autofree char *moved = path_join(BUILD_COVERED, inside);
    g_autofree char *script = script_to_cover(component, language, moved);
    g_autofree char *name = path_join(BUILD_WRAPPERS, "covers", inside);
    g_autofree char *outside = path_join(folder, "covers", inside);
    sandbox_mount(sandbox, file, moved, MOUNT_READ_ONLY);
    sandbox_mount(sandbox, outside, inside, MOUNT_READ_ONLY);
    return write_script(folder, name, script, error);
}

/* Covers each GCC in `programs`: gcc, gcc-12 and x86_64-linux-gnu-gcc, but no cross compiler. */
static gboolean cover_all(const Component *component, const Root *root, const Language *language,
                          const char *programs, const char *folder, Sandbox *sandbox,
                          GError **error)
{
    const Pair *listed = list_find(component->target->defaults->compiler_names, language->name);
    g_autoptr(GPtrArray) escaped = strings_new();
    FOR_EACH (const char, name, listed ? listed->values : NULL)
        g_ptr_array_add(escaped, g_regex_escape_string(name, -1));
    g_autofree char *plain = strings_join(escaped, "|");
    g_autofree char *called =
        g_strdup_printf("^(%s-(\\w+-)?linux(-gnu)?-)?(%s)(-[0-9.]+)?$", host_architecture(), plain);
    /* The link cc may lead to Clang or to ccache. */
    g_autofree char *found = g_strdup_printf("[/-](%s)(-[0-9.]+)?$", plain);
    g_autofree char *on_host = path_in_root(root->tree, programs);
    g_autoptr(GPtrArray) names = on_host && *plain ? folder_list(on_host) : NULL;
    FOR_EACH (const char, name, names) {
        g_autofree char *path = path_join(programs, name);
        g_autofree char *file = text_matches(name, called) ? path_in_root(root->tree, path) : NULL;
        if (file && text_matches(file, found) && elf_read(component->target->arena, file) &&
            !cover(component, root, language, file, folder, sandbox, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean cover_gcc(const Component *component, const Root *root, const Language *language,
                          const char *folder, Sandbox *sandbox, GError **error)
{
    const char *real = component_real_compiler(component, language);
    g_autofree char *own = g_path_get_dirname(real);
    g_autofree char *mounted = target_find_mounted(component->target, real);
    return cover_all(component, root, language, "/usr/bin", folder, sandbox, error) &&
           (mounted || !text_is(component->compiler->name, SYSTEM_COMPILER) ||
            cover_all(component, root, language, own, folder, sandbox, error));
}

static gboolean install_for(const Unit *unit, const Root *root, const Language *language,
                            const char *folder, Sandbox *sandbox, GError **error)
{
    const Component *component = unit->component;
    if (!component_is_wrapped(component))
        return cover_gcc(component, root, language, folder, sandbox, error);
    const char *real = component_real_compiler(component, language);
    gboolean exists = is_at_hand(component, root, real);
    /* A build that looks for an optional compiler then finds none, as without wrappers. */
    if (!exists && component->compiler->is_system)
        return TRUE;
    if (!exists && !text_is(real, NO_FORTRAN_PROGRAM) &&
        list_find(component->root->needs, language->need))
        return fail(error, ERROR_INPUT,
                    "%s: the build root has no %s\nName the compiler's 'packages' there, or add "
                    "its folder to 'mounts'.",
                    component->compiler->where, real);
    g_autoptr(GPtrArray) flags = last_flags(unit, language);
    if (language == &languages[LANGUAGE_FORTRAN] && component_reads_fortran_modules(component))
        add_module_folders(unit, flags);
    g_autofree char *script =
        exists ? script_to_run(component, real, flags) : script_to_refuse(component, language);
    const GPtrArray *names = names_on_path(component);
    FOR_EACH (const Pair, name, names) {
        g_autofree char *inside = path_join(BUILD_WRAPPERS_PATH, name->name);
        if (text_is(name->text, language->name) && !write_script(folder, inside, script, error))
            return FALSE;
    }
    return write_script(folder, component_compiler(component, language), script, error) &&
           cover_gcc(component, root, language, folder, sandbox, error);
}

gboolean wrappers_check_cpu(const Component *component, Workdir *workdir, GError **error)
{
    const char *cpu = component->target->options.cpu_target;
    if (!cpu)
        return TRUE;
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, component_compiler(component, &languages[LANGUAGE_C]), "-E", "-x", "c",
                "/dev/null", NULL);
    if (workdir_run(workdir, "the check of --cpu-target", &(Process){.argv = argv}, error))
        return TRUE;
    error_advise(error,
                 "If the compiler does not know %s, name an older CPU or a newer --compiler.", cpu);
    return FALSE;
}

static gboolean install_program(const char *folder, Sandbox *sandbox, GError **error)
{
    g_autofree char *path = path_join(folder, path_below(WRAPPER_PROGRAM, BUILD_WRAPPERS));
    if (!folder_make(folder, error))
        return FALSE;
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755);
    if (fd < 0 || !fd_write(fd, wrapper_bytes, wrapper_size))
        return fail_errno(error, "cannot write %s", path);
    return lend_libraries(path, BUILD_LENT, sandbox) ||
           fail(error, ERROR_STEP,
                "ldd cannot find the libraries of %s\nBuilds run programs in that folder. If it is "
                "mounted noexec, choose another --cache or --scratch.",
                path);
}

gboolean wrappers_install(const Unit *unit, const Root *root, Workdir *workdir, GError **error)
{
    g_autofree char *folder = path_join(workdir->folder, "wrappers");
    sandbox_mount(workdir->sandbox, folder, BUILD_WRAPPERS, MOUNT_READ_ONLY);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (!install_for(unit, root, &languages[i], folder, workdir->sandbox, error))
            return FALSE;
    return install_program(folder, workdir->sandbox, error);
}

/* Whether the text starts with that path, and not with a longer file name. */
static gboolean starts_with_path(const char *text, const char *end, const char *path)
{
    size_t length = strlen(path);
    if ((size_t)(end - text) < length || memcmp(text, path, length) != 0)
        return FALSE;
    return text + length == end ||
           !(g_ascii_isalnum(text[length]) || (text[length] && strchr("+-_", text[length]))) ||
           g_str_has_suffix(path, "/");
}

/* For a text that starts with BUILD_WRAPPERS: what its first `length` bytes stand for, or NULL. */
static const char *find_real(const Component *component, const GPtrArray *names, const char *text,
                             const char *end, size_t *length)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        g_autofree char *top = g_strconcat(BUILD_WRAPPERS "/", languages[i].name, "/", NULL);
        *length = strlen(top);
        if (starts_with_path(text, end, top))
            return "/";
        FOR_EACH (const Pair, name, names) {
            g_autofree char *path = path_join(BUILD_WRAPPERS_PATH, name->name);
            *length = strlen(path);
            if (text_is(name->text, languages[i].name) && starts_with_path(text, end, path))
                return component_real_compiler(component, &languages[i]);
        }
    }
    /* The folder itself, in a copy of PATH. */
    *length = strlen(BUILD_WRAPPERS_PATH);
    return starts_with_path(text, end, BUILD_WRAPPERS_PATH) ? "/usr/bin" : NULL;
}

static const char *find_wrapper(const char *text, const char *end)
{
    return memmem(text, (size_t)(end - text), BUILD_WRAPPERS, strlen(BUILD_WRAPPERS));
}

/* In a binary nothing may move, so the path keeps its length and starts with several slashes. One
 * that does not fit is left for the audit. */
static gboolean write_with_real(const Component *component, const char *text, const char *end,
                                FILE *out)
{
    const GPtrArray *names = names_on_path(component);
    gboolean is_binary = memchr(text, '\0', (size_t)(end - text)) != NULL;
    for (const char *found; (found = find_wrapper(text, end));) {
        size_t length = 0;
        const char *real = find_real(component, names, found, end, &length);
        if (!real || (is_binary && strlen(real) > length)) {
            real = BUILD_WRAPPERS;
            length = strlen(real);
        }
        fwrite(text, 1, (size_t)(found - text), out);
        for (size_t i = strlen(real); is_binary && i < length; i++)
            fputc('/', out);
        fputs(real, out);
        text = found + length;
    }
    fwrite(text, 1, (size_t)(end - text), out);
    return fflush(out) == 0 && !ferror(out);
}

gboolean wrappers_remove_from(const Unit *unit, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file =
        component_is_wrapped(unit->component) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const char *text = file ? g_mapped_file_get_contents(file) : NULL;
    const char *end = text ? text + g_mapped_file_get_length(file) : NULL;
    if (!text || !find_wrapper(text, end))
        return TRUE;
    /* The mapping keeps the old contents. */
    g_autoptr(FILE) out = unlink(path) == 0 ? fopen(path, "wxe") : NULL;
    return (out && write_with_real(unit->component, text, end, out)) ||
           fail_errno(error, "cannot write %s", path);
}
