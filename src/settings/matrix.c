#include "settings/matrix.h"

#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "bundle/bundle.h"
#include "plan/compiler.h"
#include "settings/choices.h"
#include "settings/locked.h"
#include "settings/named_stack.h"
#include "settings/site_choice.h"

/* 2026-01-01. A time that never moves gives the same packages from the same inputs. */
enum { DEFAULT_TIMESTAMP = 1767225600 };

static gboolean read_timestamp(gint64 *timestamp, GError **error)
{
    const char *text = g_getenv("SOURCE_DATE_EPOCH");
    *timestamp = DEFAULT_TIMESTAMP;
    return !text || !*text || g_ascii_string_to_signed(text, 10, 1, G_MAXUINT32, timestamp, NULL) ||
           fail(error, ERROR_INPUT,
                "SOURCE_DATE_EPOCH: '%s' is not valid\nIt must be seconds since 1970, as 'date "
                "+%%s' prints them.",
                text);
}

static GPtrArray *choose_distros(const Catalog *catalog, const Settings *settings, GError **error)
{
    GPtrArray *distros = arena_list(catalog->arena);
    gboolean is_named = settings_prefer(settings, "distro", "os-release");
    g_autoptr(GPtrArray) names =
        strings_split(is_named ? settings_text(settings, "distro") : NULL, ",");
    if (is_named && names->len == 0)
        return fail_null(error, ERROR_INPUT, "--distro is empty\nSee: hpcpkg list distros");
    for (guint i = 0; i < MAX(names->len, 1); i++) {
        const Distro *distro =
            is_named ? distro_load(catalog, list_item(names, i), error)
                     : distro_detect(catalog, settings_text(settings, "os-release"), error);
        if (!distro)
            return NULL;
        if (!list_find(distros, distro->name))
            g_ptr_array_add(distros, (gpointer)distro);
    }
    return distros;
}

static void read_options(const Settings *settings, Selection *selection)
{
    selection->root = settings_text(settings, "root");
    selection->overrides.variants = settings_named(settings, "variant");
    selection->options.prefix = settings_text(settings, "prefix");
    selection->overrides.source_dir = settings_text(settings, "source-dir");
    selection->options.omits_fortran = settings_switch(settings, "no-fortran");
    selection->options.wants_debuginfo = settings_switch(settings, "debuginfo");
    selection->fetch.unsigned_repos = settings_text(settings, "allow-unsigned");
    selection->sdk.origins = settings_named(settings, "gpu-sdk-from");
    selection->overrides.checksums = settings_named(settings, "sha256");
    selection->overrides.versions = settings_named(settings, "set");
    selection->overrides.sources = settings_named(settings, "source");
    selection->sdk.folders = settings_named(settings, "gpu-sdk");
    selection->sdk.runtimes = settings_named(settings, "gpu-runtime");
    selection->fetch.mirrors = settings_named(settings, "mirror");
    selection->overrides.releases = settings_named(settings, "release");
    selection->options.supplier = settings_text(settings, "supplier");
    selection->options.omits_tuning = settings_switch(settings, "no-tuning");
    selection->fetch.refreshes =
        settings_switch(settings, "refresh") && !settings_switch(settings, "in-job");
    selection->fetch.is_offline = selection->fetch.bundle || settings_switch(settings, "offline");
}

GPtrArray *gpus_select(Arena *arena, const Settings *settings, GError **error)
{
    const char *asked = settings_text(settings, "gpu");
    g_autofree char *lower = g_ascii_strdown(asked ? asked : "none", -1);
    if (!text_matches(lower, "^[^,+]+([,+][^,+]+)*$"))
        return fail_null(
            error, ERROR_INPUT,
            "--gpu: '%s' is not valid\nIt must be names between commas, such as none,rocm.", asked);
    g_autoptr(GPtrArray) builds = strings_split(lower, ",");
    GPtrArray *gpus = arena_strings(arena);
    FOR_EACH (const char, build, builds) {
        g_autoptr(GPtrArray) kinds = strings_split(build, "+");
        strings_sort(kinds);
        g_autofree char *sorted = strings_join(kinds, "+");
        strings_add_once(gpus, sorted);
    }
    return gpus;
}

static gboolean check_refresh(const Selection *selection, GError **error)
{
    const char *rival = selection->fetch.bundle       ? "--bundle"
                        : selection->lock             ? "--lock"
                        : selection->fetch.is_offline ? "--offline"
                                                      : NULL;
    return !selection->fetch.refreshes || !rival ||
           fail(error, ERROR_INPUT, "--refresh contradicts %s\nLeave one of them out.", rival);
}

/* Where the option is set; NULL for a flag. */
static const char *where_set(const Settings *settings, const char *option)
{
    const Pair *setting = list_find(settings_values(settings), option);
    return setting ? setting->where : NULL;
}

/* Given twice, an option's lists add up. */
static GPtrArray *read_list(Arena *arena, const Settings *settings, const char *option,
                            GError **error)
{
    g_autofree char *given = strings_join(settings_in_order(settings, option), ",");
    g_autofree char *lower = g_ascii_strdown(given, -1);
    g_autoptr(GPtrArray) words = strings_split(lower, ", \t");
    GPtrArray *names = arena_strings(arena);
    strings_merge(names, words);
    const char *where = where_set(settings, option);
    if (names->len == 0 && settings_text(settings, option))
        return fail_null(error, ERROR_INPUT,
                         "%s%s--%s names nothing\nGive names between commas, or leave it out.",
                         where ? where : "", where ? ": " : "", option);
    return names;
}

/* So that one part has one name, however it was typed. */
static GPtrArray *sorted_names(Arena *arena, const GPtrArray *words)
{
    GPtrArray *names = arena_strings(arena);
    FOR_EACH (const char, word, words) {
        g_autofree char *lower = g_ascii_strdown(word, -1);
        g_autoptr(GPtrArray) listed = strings_split(lower, ",");
        strings_merge(names, listed);
        /* An unset variable must not stand for the whole stack. */
        if (listed->len == 0)
            strings_add_once(names, word);
    }
    strings_sort(names);
    return names;
}

static const char *unless_default(const char *name)
{
    return text_is(name, DEFAULT_CHOICE) ? NULL : name;
}

/* Of several spellings of one compiler, the first. */
static GPtrArray *choose_compilers(const Catalog *catalog, const Settings *settings,
                                   Selection selection, GError **error)
{
    GPtrArray *names = read_list(catalog->arena, settings, "compiler", error);
    if (names && names->len == 0)
        strings_add(names, DEFAULT_CHOICE, NULL);
    GPtrArray *distinct = arena_strings(catalog->arena);
    g_autoptr(GPtrArray) options = strings_new();
    FOR_EACH (const char, name, names) {
        selection.compiler = unless_default(name);
        const char *option = compiler_option(catalog, &selection);
        strings_add_once(options, option ? option : DEFAULT_CHOICE);
        if (options->len > distinct->len)
            strings_add(distinct, name, NULL);
    }
    return names ? distinct : NULL;
}

/* An MPI that is named as a component is also the one that the others are built over. */
static GPtrArray *prefer_named_mpis(const Catalog *catalog, const Selection *selection,
                                    GPtrArray *by_option, GError **error)
{
    GPtrArray *named = arena_strings(catalog->arena);
    FOR_EACH (const char, name, selection->named)
        strings_add(named, catalog_is_mpi(catalog, name) ? name : NULL, NULL);
    FOR_EACH (const char, name, named->len && !selection->mpi_where ? by_option : NULL)
        if (!strings_contain(named, name))
            return fail_null(error, ERROR_INPUT,
                             "the component %s contradicts --mpi %s\nName each MPI as a "
                             "component, and leave --mpi out.",
                             (char *)list_item(named, 0), name);
    return named->len ? named : by_option;
}

/* The named components without the MPIs of the other cells. */
static GPtrArray *named_in_cell(Arena *arena, const Selection *selection, const char *mpi)
{
    GPtrArray *named = selection->named ? arena_strings(arena) : NULL;
    FOR_EACH (const char, name, selection->named)
        if (text_is(name, mpi) || !strings_contain(selection->mpis, name))
            strings_add(named, name, NULL);
    return named;
}

/* A stack that lists several MPIs is built with each. */
static GPtrArray *choose_mpis(const Catalog *catalog, const Settings *settings,
                              const Selection *selection, GError **error)
{
    GPtrArray *names = read_list(catalog->arena, settings, "mpi", error);
    names = names ? prefer_named_mpis(catalog, selection, names, error) : NULL;
    if (!names || names->len)
        return names;
    const Stack *stack = stack_load(catalog, selection->stack, NULL);
    GPtrArray *listed = stack ? stack_mpis(catalog, stack) : NULL;
    strings_add(names, DEFAULT_CHOICE, NULL);
    return listed && listed->len > 1 ? listed : names;
}

/* A cell for each GPU, compiler and MPI. `selection` has its distro, site, lock and stack. */
static gboolean add_distro_cells(const Catalog *catalog, const Settings *settings,
                                 Selection selection, GPtrArray *cells, GError **error)
{
    Arena *arena = catalog->arena;
    const GPtrArray *gpus = gpus_select(arena, settings, error);
    const GPtrArray *compilers =
        gpus ? choose_compilers(catalog, settings, selection, error) : NULL;
    selection.compiler_where = where_set(settings, "compiler");
    selection.mpi_where = where_set(settings, "mpi");
    selection.mpis = compilers ? choose_mpis(catalog, settings, &selection, error) : NULL;
    read_options(settings, &selection);
    if (!selection.mpis || !choices_read(arena, settings, &selection, error) ||
        !check_refresh(&selection, error))
        return FALSE;
    FOR_EACH (const char, gpu, gpus) {
        FOR_EACH (const char, compiler, compilers) {
            FOR_EACH (const char, mpi, selection.mpis) {
                Cell *cell = arena_new0(arena, Cell);
                *cell = (Cell){selection, settings};
                cell->selection.gpu = gpu;
                cell->selection.compiler = unless_default(compiler);
                cell->selection.mpi = unless_default(mpi);
                cell->selection.named = named_in_cell(arena, &selection, mpi);
                g_ptr_array_add(cells, cell);
            }
        }
    }
    return TRUE;
}

/* The stack of a site or of a bundle is only a default. */
static const char *choose_stack(const Catalog *catalog, const Settings *given,
                                const Settings *settings, const Selection *selection,
                                GError **error)
{
    const char *stack = settings_text(settings, "stack");
    gboolean has_chosen =
        settings_text(given, "stack") || (selection->lock && !selection->lock->is_bundled);
    return named_stack(catalog, stack ? stack : DEFAULT_STACK, has_chosen, selection->named, error);
}

/* `selection` may already have its distro. */
static gboolean add_cells(const Catalog *catalog, const Settings *given, Selection selection,
                          GPtrArray *cells, GError **error)
{
    if (selection.lock && selection.lock->timestamp && !selection.lock->is_bundled)
        selection.options.timestamp = g_ascii_strtoll(selection.lock->timestamp, NULL, 10);
    if (!selection.named && selection.lock && selection.lock->named->len)
        selection.named = sorted_names(catalog->arena, selection.lock->named);
    const Settings *own =
        selection.lock ? locked_settings(catalog, given, selection.lock, error) : given;
    if (!own || !site_choose(catalog, own, &selection.site, error))
        return FALSE;
    const Settings *general = settings_with_site(own, selection.site, NULL, error);
    GPtrArray *distros = arena_list(catalog->arena);
    if (selection.distro)
        list_add_once(distros, selection.distro);
    if (!general || (!selection.distro && !(distros = choose_distros(catalog, general, error))))
        return FALSE;
    FOR_EACH (const Distro, distro, distros) {
        const Settings *settings = settings_with_site(own, selection.site, distro, error);
        selection.distro = distro;
        selection.stack =
            settings ? choose_stack(catalog, given, settings, &selection, error) : NULL;
        if (!selection.stack || !add_distro_cells(catalog, settings, selection, cells, error))
            return FALSE;
    }
    return TRUE;
}

/* The compiler and the MPI decide what the roots hold. A GPU's SDK may be installed. */
static int fitness(const Lock *lock, const Selection *selection, const char *compiler)
{
    gboolean has_mpi =
        selection->mpi ? list_find(lock->sources, selection->mpi) != NULL : !lock->mpi;
    gboolean has_compiler = text_is(lock->compiler_option, compiler);
    return has_compiler * 8 + (!has_compiler && !lock->compiler_option) * 4 + has_mpi * 2 +
           text_is(lock->gpu, selection->gpu);
}

static gboolean is_same_part(Arena *arena, const Lock *lock, const Lock *other)
{
    return text_is(stack_part_name(arena, "", lock->named),
                   stack_part_name(arena, "", other->named));
}

/* Without --gpu, the locks of each stack count on their own. So do those of each part, unless the
 * user names one. */
static const Lock *best_lock(const Catalog *catalog, const GPtrArray *locks,
                             const Selection *selection, gboolean names_gpu, gboolean names_part)
{
    const char *compiler = compiler_option(catalog, selection);
    const Lock *best = NULL;
    FOR_EACH (const Lock, lock, locks)
        if ((names_gpu || text_is(lock->stack, selection->lock->stack)) &&
            (names_part || is_same_part(catalog->arena, lock, selection->lock)) &&
            (!best || fitness(lock, selection, compiler) > fitness(best, selection, compiler)))
            best = lock;
    return best;
}

/* Each lock stands for the options that are not given. A cell is built from the lock that fits it
 * best, so one that has no lock of its own takes another's roots and sources. */
static gboolean add_bundled_distro(const Catalog *catalog, const Settings *settings,
                                   Selection selection, const GPtrArray *locks, GPtrArray *cells,
                                   GError **error)
{
    /* An option for one of the bundle's MPIs is no error in the cells of the others. */
    GPtrArray *mpis = arena_strings(catalog->arena);
    const GPtrArray *known = catalog_mpis(catalog);
    FOR_EACH (const Lock, lock, settings_text(settings, "mpi") ? NULL : locks)
        FOR_EACH (const LockedSource, source, lock->sources)
            if (strings_contain(known, source->name))
                strings_add_once(mpis, source->name);
    FOR_EACH (const Lock, lock, locks) {
        g_autoptr(GPtrArray) offered = g_ptr_array_new();
        selection.lock = lock;
        if (!add_cells(catalog, settings, selection, offered, error))
            return FALSE;
        FOR_EACH (Cell, cell, mpis->len ? offered : NULL)
            cell->selection.mpis = mpis;
        FOR_EACH (Cell, cell, offered)
            if (best_lock(catalog, locks, &cell->selection, settings_text(settings, "gpu") != NULL,
                          selection.named != NULL) == lock)
                g_ptr_array_add(cells, cell);
    }
    return TRUE;
}

static gboolean add_bundled_cells(const Catalog *catalog, const Settings *settings,
                                  Selection selection, GPtrArray *cells, GError **error)
{
    const GPtrArray *locks = bundle_read_locks(catalog->arena, selection.fetch.bundle, error);
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH (const Lock, lock, locks)
        strings_add_once(names, lock->distro);
    GPtrArray *all = arena_list(catalog->arena);
    pairs_add(catalog->arena, all, "distro", arena_take(catalog->arena, strings_join(names, ",")));
    const Settings *with_distros = settings_with_defaults(settings, all, selection.fetch.bundle);
    const GPtrArray *distros = locks ? choose_distros(catalog, with_distros, error) : NULL;
    FOR_EACH (const Distro, distro, distros) {
        const GPtrArray *own =
            locks_for_distro(catalog, settings, locks, distro->name, selection.named, error);
        selection.distro = distro;
        if (!own || !add_bundled_distro(catalog, settings, selection, own, cells, error))
            return FALSE;
    }
    return distros != NULL;
}

/* Whoever names an SDK wants it in the build, unless they have chosen the GPU too. */
static gboolean check_sdks_are_used(const Invocation *invocation, const Cell *cell, GError **error)
{
    if (!cell || settings_text(cell->settings, "gpu"))
        return TRUE;
    g_autoptr(GPtrArray) kinds = catalog_names(invocation->catalog, DATA_GPU);
    FOR_EACH (const Pair, flag, invocation->flags) {
        g_autofree char *name = text_capture(flag->text, "\\A([^=]+)=");
        if (text_matches(flag->name, "^gpu-(sdk|sdk-from|runtime|arch)$") ||
            (text_is(flag->name, "set") && name && strings_contain(kinds, name)))
            return fail(error, ERROR_INPUT,
                        "--%s %s is for a GPU, but no --gpu is given\nAdd --gpu %s, or --gpu none.",
                        flag->name, flag->text, name ? name : "KIND");
    }
    return TRUE;
}

/* The default stays none, as a host with an SDK may well build for nodes without. */
static void note_sdks_at_hand(const Invocation *invocation, const Cell *cell)
{
    if (!cell || cell->selection.site || settings_text(cell->settings, "gpu") ||
        invocation->command->use != FOR_BUILD)
        return;
    const GPtrArray *gpus = gpus_load_all(invocation->catalog, NULL);
    FOR_EACH (const Gpu, gpu, gpus) {
        g_autofree char *compiler = gpu_find_compiler(gpu);
        if (compiler)
            event_note("%s is here, but this build is for no GPU; --gpu auto builds with it",
                       compiler);
    }
}

GPtrArray *cells_select(const Invocation *invocation, GError **error)
{
    const Catalog *catalog = invocation->catalog;
    const Settings *settings = invocation->settings;
    const char *lock = settings_text(settings, "lock");
    const char *bundle = settings_text(settings, "bundle");
    Selection selection = {.fetch.bundle =
                               bundle ? arena_take(catalog->arena, path_absolute(bundle)) : NULL};
    /* Those of `shell` are a command. */
    if (invocation->operands->len && invocation->command->use != FOR_SHELL)
        selection.named = sorted_names(catalog->arena, invocation->operands);
    if (!read_timestamp(&selection.options.timestamp, error) ||
        (lock && !(selection.lock = lock_read(catalog->arena, lock, error))))
        return NULL;
    GPtrArray *cells = arena_list(catalog->arena);
    gboolean is_selected = bundle && !lock
                               ? add_bundled_cells(catalog, settings, selection, cells, error)
                               : add_cells(catalog, settings, selection, cells, error);
    if (!is_selected || !check_sdks_are_used(invocation, list_item(cells, 0), error))
        return NULL;
    note_sdks_at_hand(invocation, list_item(cells, 0));
    return cells;
}
