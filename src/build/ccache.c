#include "build/ccache.h"

#include "base/digest.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "build/lend.h"
#include "build/wrappers.h"
#include "wrapper/script.h"

#define PROGRAM BUILD_CCACHE "/ccache"
#define LIBRARIES BUILD_CCACHE "/lib"
#define STORE BUILD_CCACHE "/store"

static void mount_program(const char *program, Sandbox *sandbox, GPtrArray *command)
{
    if (lend_libraries(program, LIBRARIES, sandbox))
        strings_add(command, LIBRARIES "/" LENT_LOADER, "--library-path", LIBRARIES, NULL);
    sandbox_mount(sandbox, program, PROGRAM, MOUNT_READ_ONLY);
    strings_add(command, PROGRAM, NULL);
}

static gboolean runs_in(const Root *root, const char *program)
{
    g_autoptr(Sandbox) sandbox = root_sandbox(root);
    g_autoptr(GPtrArray) command = strings_new();
    mount_program(program, sandbox, command);
    strings_add(command, "--version", NULL);
    return sandbox_run(sandbox, &(Process){.argv = command}, NULL);
}

/* One for each root and Unit: no build can write into another recipe's objects. */
static char *find_store(const Builder *builder, const Unit *unit)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, builder_root(builder, unit->component)->key);
    digest_add(digest, unit->name);
    wrappers_add_inputs(unit, digest);
    g_autofree char *key = digest_key(digest);
    return cache_path(builder->cache, "ccache", key);
}

/* GCC finds the assembler on PATH, where what a Unit uses comes before the root. */
static gboolean has_own_assembler(const Unit *unit)
{
    const GPtrArray *closure = unit_closure(unit);
    FOR_EACH (const Unit, earlier, closure) {
        g_autofree char *assembler = path_join(earlier->tree, earlier->prefix, "bin/as");
        if (path_exists(assembler))
            return TRUE;
    }
    return FALSE;
}

gboolean ccache_lend(const Builder *builder, const Unit *unit, Sandbox *sandbox, GPtrArray *env,
                     GError **error)
{
    /* It slows a first build, and such a component is built once for all flavours. */
    if (unit->component->recipe->is_cpu_only || !list_find(unit->component->root->needs, "cc"))
        return TRUE;
    g_autofree char *program = g_find_program_in_path("ccache");
    if (!program || has_own_assembler(unit))
        return TRUE;
    if (!runs_in(builder_root(builder, unit->component), program)) {
        event_note("%s is compiled without %s, which does not run in the sandbox", unit->name,
                   program);
        return TRUE;
    }
    g_autofree char *store = find_store(builder, unit);
    g_autoptr(GPtrArray) command = strings_new();
    mount_program(program, sandbox, command);
    sandbox_mount(sandbox, store, STORE, MOUNT_WRITABLE);
    g_autofree char *words = strings_join(command, " ");
    strings_addf(env, CCACHE_VARIABLE "=%s", words);
    /* Objects are found by their preprocessed text alone: config.h records configure's flags, so
     * the headers as files differ from one build to the next. */
    strings_add(
        env, "CCACHE_DIR=" STORE, "CCACHE_TEMPDIR=/tmp/ccache", "CCACHE_CONFIGPATH=/dev/null",
        "CCACHE_MAXSIZE=1G", "CCACHE_NODIRECT=1", "CCACHE_PCH_EXTSUM=1",
        "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,pch_defines,time_macros", NULL);
    return folder_make(store, error);
}
