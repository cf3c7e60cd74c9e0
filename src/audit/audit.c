#include "audit/audit.h"

#include "audit/build_paths.h"
#include "audit/gpu_rules.h"
#include "audit/interpreters.h"
#include "audit/rivals.h"
#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/paths.h"
#include "root/abi.h"

#include <string.h>

enum { MOST_FINDINGS_SHOWN = 8 };

static void find_missing_texts(const Audit *audit, const Unit *unit, const Pair *texts,
                               GPtrArray *findings)
{
    g_autofree char *name = path_join(unit->prefix, texts->name);
    const StagedFile *file = staged_follow(audit->staged, name, NULL);
    FOR_EACH (const char, text, texts->values)
        if (!file || !staged_file_contains(file, text, strlen(text)))
            strings_addf(findings, "%s has no '%s' in %s", unit->name, text, texts->name);
}

static void find_missing_files(const Audit *audit, GPtrArray *findings)
{
    FOR_EACH (const Component, component, audit->staged->components) {
        FOR_EACH (const Unit, unit, component->units) {
            guint before = findings->len;
            FOR_EACH (const char, glob, unit->expect)
                if (!staged_has(audit->staged, unit->prefix, glob))
                    strings_addf(findings, "%s has no %s", unit->name, glob);
            FOR_EACH (const Pair, texts, unit->part ? NULL : component->total.expect_in)
                find_missing_texts(audit, unit, texts, findings);
            if (findings->len > before)
                strings_addf(findings, "see %s", unit->log);
        }
    }
}

static void find_empty_components(const Audit *audit, GPtrArray *findings)
{
    FOR_EACH (const Component, component, audit->staged->components) {
        g_autofree char *licenses = path_join(component->names.prefix, LICENSE_FOLDER);
        gboolean has_files = FALSE;
        FOR_EACH (const StagedFile, file, audit->staged->files)
            has_files |= file->component == component && !path_below(file->name, licenses);
        if (!has_files)
            strings_add(findings, component->name, NULL);
    }
}

static void check_place(const Audit *audit G_GNUC_UNUSED, const StagedFile *file,
                        GPtrArray *findings)
{
    if (file->subpackage != SUBPACKAGE_DEBUG &&
        !path_below(file->name, file->component->names.prefix))
        strings_addf(findings, "%s is outside %s", file->name, file->component->names.prefix);
}

static void check_packable(const Audit *audit G_GNUC_UNUSED, const StagedFile *file,
                           GPtrArray *findings)
{
    static const char awkward[] = "[\\x00-\\x1f]";
    g_autofree char *shown = g_strescape(file->name, NULL);
    if (!S_ISREG(file->mode) && !S_ISDIR(file->mode) && !file->link)
        strings_addf(findings, "%s is neither a file nor a link", shown);
    else if (text_matches(file->name, awkward) || !g_utf8_validate(file->name, -1, NULL))
        strings_addf(findings, "%s has a control character or no UTF-8 in its name", shown);
}

static void check_size(const Audit *audit, const StagedFile *file, GPtrArray *findings)
{
    if (!audit->staged->plan->target->distro->lacks_large_files || file->size < G_MAXUINT32)
        return;
    g_autofree char *size = text_size(file->size);
    strings_addf(findings, "%s has %s", file->name, size);
}

static void check_libraries_found(const Audit *audit, const StagedFile *file, GPtrArray *findings)
{
    FOR_EACH (const LibraryUse, use, file->libraries) {
        if (use->own || use->gpu || use->is_mounted || use->system ||
            rival_of_use(audit->staged->plan, use))
            continue;
        g_autofree char *searched = strings_join(file->elf->run_paths, ":");
        strings_addf(findings, "%s needs %s (its run path: %s)", file->name, use->need->name,
                     *searched ? searched : "none");
    }
}

static void check_symbol_versions(const Audit *audit, const StagedFile *file, GPtrArray *findings)
{
    FOR_EACH (const LibraryUse, use, file->libraries) {
        FOR_EACH (const char, version, use->need->versions) {
            if (!use->system || abi_supplies(use->system, version))
                continue;
            const char *newest = abi_newest_like(use->system, version);
            strings_addf(findings, "%s needs %s of %s; %s has %s", file->name, version,
                         use->need->name, audit->staged->plan->target->distro->name,
                         newest ? newest : "no such version");
        }
    }
}

/* What the loader brings in for a file, as far as the stack's own files tell. */
static GPtrArray *list_loaded(const StagedFile *file)
{
    GPtrArray *loaded = g_ptr_array_new();
    FOR_EACH (LibraryUse, use, file->libraries)
        g_ptr_array_add(loaded, use);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const LibraryUse, use, loaded)
        if (use->own && g_hash_table_add(seen, (gpointer)use->own))
            FOR_EACH (LibraryUse, further, use->own->libraries)
                g_ptr_array_add(loaded, further);
    return loaded;
}

/* Of one soname the loader takes one copy; of libx.so.1 and libx.so.2 it mixes the symbols. */
static gboolean are_rivals(const char *soname, const char *other)
{
    const char *suffix = strstr(soname, ".so.");
    return suffix && !text_is(soname, other) &&
           strncmp(soname, other, (size_t)(suffix - soname) + strlen(".so.")) == 0;
}

static void check_one_of_each(const Audit *audit G_GNUC_UNUSED, const StagedFile *file,
                              GPtrArray *findings)
{
    g_autoptr(GPtrArray) loaded = list_loaded(file);
    FOR_EACH (const LibraryUse, use, loaded) {
        FOR_EACH (const LibraryUse, other, use->own ? loaded : NULL) {
            if (!are_rivals(use->need->name, other->need->name))
                continue;
            strings_addf(findings, "%s loads %s and %s", file->name, use->need->name,
                         other->need->name);
            return;
        }
    }
}

static void check_interpreter(const Audit *audit, const StagedFile *file, GPtrArray *findings)
{
    const Interpreter *interpreter = interpreter_find(audit->staged, file);
    if (interpreter && interpreter->fault)
        strings_add(findings, interpreter->fault, NULL);
}

typedef struct {
    const char *title;
    const char *advice;
    void (*check_stack)(const Audit *audit, GPtrArray *findings);
    void (*check_file)(const Audit *audit, const StagedFile *file, GPtrArray *findings);
} Rule;

static const Rule rules[] = {
    {"An expected file is missing",
     "configure often only warns when it leaves a feature out: search that log for it.",
     .check_stack = find_missing_files},
    {"The GPU that was asked for is in no package",
     "Add the GPU's flags to a recipe, under 'when', or build with --gpu none.",
     .check_stack = find_unused_sdks},
    {"Kernels for a GPU architecture are missing",
     "Give the compiler {{gpu-flags.KIND}} in the recipe, or leave the architecture out of "
     "--gpu-arch.",
     .check_stack = find_missing_device_code},
    {"A file is a GPU driver's library, or a stub of one",
     "It would take the place of the node's driver. List it under 'remove' in the recipe.",
     .check_file = check_is_no_driver},
    {"A component installed nothing",
     "Its 'make install' must honour DESTDIR and the prefix. Other commands install into "
     "{{stage}}{{prefix}}.",
     .check_stack = find_empty_components},
    {"A file lies outside its component's prefix",
     "Add the flag that moves it into the prefix, or that leaves it out.",
     .check_file = check_place},
    {"A file cannot go into a package", "List it under 'remove' in the recipe.",
     .check_file = check_packable},
    {"A file is too large for the target's package manager",
     "It cannot install a file of 4 GiB or more. List it under 'remove' in the recipe.",
     .check_file = check_size},
    {"A file outside a -gpu package needs a GPU library",
     "It would not load on a node without a GPU. List a plug-in under 'split: gpu'. List a main "
     "library under 'links-gpu', if it needs the SDK's runtime but no driver.",
     .check_file = check_gpu_use},
    {"A file needs a library of the SDK that its recipe does not name",
     "The nodes would not get that library. Add it to the recipe's 'needs'.",
     .check_file = check_extras_are_needed},
    {"A file needs the distro's library in place of the stack's",
     "List that component under 'uses', and give the build the flag that names it. If a library of "
     "the distro loads it, build without that library, or give it a recipe too.",
     .check_stack = find_rival_libraries},
    {"A library is neither on a run path nor in the target's ABI table",
     "Add the library's recipe to 'uses'. If the nodes have the library, add it under 'abi' in the "
     "distro's file, or add its folder to the site's 'mounts'.",
     .check_file = check_libraries_found},
    {"A symbol version is newer than the target has",
     "Build against the target's own libraries (--root native), or older ones ('portable' in the "
     "distro's file).",
     .check_file = check_symbol_versions},
    {"Two versions of one library would be in one process",
     "Their symbols would mix. Give each recipe the flag that names the stack's own copy.",
     .check_file = check_one_of_each},
    {"A path of the build is left in a file",
     "The nodes have no such folder. Fix it with a flag or a patch, or list the file under "
     "'remove'. If nothing uses the path, list the file under 'build-records'.",
     .check_file = check_build_paths},
    {"A binary has the staging folder compiled in",
     "Its build must compile in the prefix without DESTDIR: fix it with a flag or a patch. If "
     "nothing uses the path, list the file under 'build-records'.",
     .check_file = check_compiled_paths},
    {"A program's interpreter would be missing on the nodes",
     "Add the interpreter's recipe to 'uses', or its package to 'runtime-requires'. If the package "
     "is not named after the program, add it under 'interpreters' in the distro's file. Fix a "
     "wrong #! line with a patch. List an example under 'split: doc'.",
     .check_file = check_interpreter},
    {"A file names a compiler wrapper of the build",
     "The nodes have no such program. Make the build record $CC and not what it finds on PATH, or "
     "list the file under 'remove'.",
     .check_file = check_wrappers},
    {"A file needs a component that is only for the build",
     "Move that component from 'build-uses' to 'uses'. If nothing uses the path, list the file "
     "under 'build-records'.",
     .check_file = check_build_tools},
};

static void apply(const Audit *audit, const Rule *rule, GString *verdict)
{
    g_autoptr(GPtrArray) findings = strings_new();
    if (rule->check_stack)
        rule->check_stack(audit, findings);
    FOR_EACH (const StagedFile, file, rule->check_file ? audit->staged->files : NULL)
        rule->check_file(audit, file, findings);
    FOR_EACH (const StagedFile, folder,
              rule->check_file == check_packable ? audit->staged->empty_folders : NULL)
        check_packable(audit, folder, findings);
    if (findings->len == 0)
        return;
    g_string_append_printf(verdict, "\n%s:", rule->title);
    /* The last is always shown: it may name the log. */
    FOR_EACH (const char, finding, findings) {
        guint left = findings->len - finding_index;
        if (finding_index < MOST_FINDINGS_SHOWN || left == 1)
            g_string_append_printf(verdict, "\n  %s", finding);
        else if (finding_index == MOST_FINDINGS_SHOWN)
            g_string_append_printf(verdict, "\n  (%u more)", left - 1);
    }
    g_string_append_printf(verdict, "\n%s", rule->advice);
}

/* No refusal, since a recipe may install a vendor's binaries. */
static void note_missing_debuginfo(const Staged *staged, const Component *component)
{
    g_autoptr(GPtrArray) bare = g_ptr_array_new();
    FOR_EACH (StagedFile, file, staged->files)
        if (file->component == component && file->elf && !file->elf->has_debug_link &&
            !file->elf->has_debuginfo)
            g_ptr_array_add(bare, file);
    const StagedFile *first = list_item(bare, 0);
    if (first)
        event_note("%s has no debug information for %u of its binaries, such as %s; look for -g0, "
                   "-s or strip in its build",
                   component->name, bare->len, first->name);
}

static Staged *run_audit(const Plan *plan, const GPtrArray *roots, const char *cache,
                         GError **error)
{
    Staged *staged = staged_scan(plan, plan_components(plan, TRUE), roots, error);
    const Staged *tools =
        staged ? staged_scan(plan, plan_components(plan, FALSE), roots, error) : NULL;
    if (!tools)
        return NULL;
    staged_split(staged);
    g_autoptr(GString) verdict = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        apply(&(Audit){staged, cache}, &rules[i], verdict);
        /* The other rules are about what reaches the nodes. */
        if (rules[i].check_stack == find_missing_files)
            apply(&(Audit){tools, cache}, &rules[i], verdict);
    }
    if (verdict->len)
        return fail_null(error, ERROR_REFUSED, "the audit refuses %s; no package was written%s",
                         plan->name, verdict->str);
    FOR_EACH (const Component, component,
              plan->target->options.wants_debuginfo ? staged->components : NULL)
        note_missing_debuginfo(staged, component);
    return staged;
}

Staged *audit_stack(const Plan *plan, const GPtrArray *roots, const char *cache, GError **error)
{
    event_emit(EVENT_STARTED, "audit", NULL);
    Staged *staged = run_audit(plan, roots, cache, error);
    event_finish("audit", staged != NULL);
    return staged;
}
