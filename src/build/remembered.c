#include "build/remembered.h"

#include "base/digest.h"
#include "base/list.h"
#include "base/seal.h"
#include "base/text.h"
#include "build/wrappers.h"
#include "model/paths.h"

#include <string.h>

#define RESULTS_START "\n## Cache variables. ##\n"
/* One that a shell reads as an assignment and no more. */
#define RESULT "^(\\w+_cv_\\w+)=(?:'[^']*'|[\\w.+/-]*)$"

char *remembered_path(const Builder *builder, const Unit *unit, const char *source)
{
    const BuildSpec *build = unit->build;
    /* A pass, or a recipe's own command, has flags of its own. */
    if (!build->system->remember->len || list_item(unit->passes, 0) ||
        build->commands.of[PHASE_CONFIGURE]->len || list_find(unit->env, "CONFIG_SITE"))
        return NULL;
    g_autoptr(Digest) digest = digest_new();
    g_autofree char *script = path_in_root(source, "configure");
    if (!script || !digest_add_file(digest, script, NULL))
        return NULL;
    digest_add(digest, builder_root(builder, unit->component)->key);
    digest_add_strings(digest, build->system->remember);
    FOR_EACH (const Pair, variable, unit->env) {
        digest_add(digest, variable->name);
        digest_add_strings(digest, variable->values);
    }
    wrappers_add_inputs(unit, digest);
    const Compiler *compiler = unit->component->compiler;
    if (!compiler->is_system) {
        digest_add(digest, compiler->cc);
        digest_add(digest, compiler->fc);
    }
    FOR_EACH (const BuildMount, mount, unit->component->target->mounts)
        digest_add(digest, mount->key);
    const GPtrArray *closure = unit_closure(unit);
    FOR_EACH (const char, flag, unit->flags) {
        /* These say which libraries to use, and where they are. Flavours differ in them. */
        if (text_matches(flag, "^--without-|^--[^=]*=.*/"))
            continue;
        digest_add(digest, flag);
        /* It may name a compiler that another step has built. */
        FOR_EACH (const Unit, earlier, closure)
            if (strstr(flag, earlier->prefix))
                digest_add(digest, earlier->key);
        FOR_EACH (const Sdk, sdk, unit->component->sdks)
            if (strstr(flag, sdk->view))
                digest_add(digest, sdk->key);
    }
    g_autofree char *key = digest_key(digest);
    return cache_path(builder->cache, "configured", key);
}

static gboolean is_usable(const char *path)
{
    if (seal_read(path, NULL) == SEAL_WHOLE)
        return TRUE;
    if (path_exists(path))
        cache_note_damage(path, "it is cut short or changed");
    return FALSE;
}

gboolean remembered_offer(const char *path, Sandbox *sandbox)
{
    if (!is_usable(path))
        return FALSE;
    sandbox_mount(sandbox, path, BUILD_RESULTS, MOUNT_READ_ONLY);
    return TRUE;
}

gboolean remembered_keep(const char *path, const char *source, const GPtrArray *globs,
                         GError **error)
{
    g_autofree char *log_path = is_usable(path) ? NULL : path_in_root(source, "config.log");
    g_autofree char *log = log_path ? file_read(log_path, NULL, NULL) : NULL;
    const char *start = log ? strstr(log, RESULTS_START) : NULL;
    if (!start)
        return TRUE;
    g_autoptr(GPtrArray) lines = strings_split(start, "\n");
    /* A configure script that this one runs may have other flags. */
    g_autoptr(GString) results = g_string_new("unset CONFIG_SITE\n");
    FOR_EACH (const char, line, lines) {
        g_autofree char *name = text_capture(line, RESULT);
        if (name && globs_match(globs, name))
            g_string_append_printf(results, "%s\n", line);
    }
    return seal_write(path, results->str, error);
}
