/* The critical path, of steps whose recorded times are made up. */

#include "build/critical_path.h"
#include "../lib/unit.h"

#include "base/list.h"

static Step *add_step(Arena *arena, GPtrArray *steps, const char *name, const char *seconds,
                      const char *make_seconds)
{
    Step *step = arena_new0(arena, Step);
    step->slot = (CacheSlot){.cache = "cache", .kind = "steps", .key = name, .step = name};
    step->after = arena_list(arena);
    put_file(step_path(arena, step, CACHE_SECONDS_FILE), seconds);
    if (make_seconds)
        put_file(step_path(arena, step, MAKE_SECONDS_FILE), make_seconds);
    g_ptr_array_add(steps, step);
    return step;
}

static void test_longest_chains(void)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *steps = arena_list(arena);
    Step *source = add_step(arena, steps, "source", "1.00", NULL);
    Step *configures = add_step(arena, steps, "configures", "20.00", "2.00");
    Step *compiles = add_step(arena, steps, "compiles", "30.00", "27.00");
    Step *top = add_step(arena, steps, "top", "5.00", "1.00");
    add_step(arena, steps, "aside", "35.00", "15.00");
    g_ptr_array_add(configures->after, source);
    g_ptr_array_add(compiles->after, source);
    g_ptr_array_add(top->after, configures);
    g_ptr_array_add(top->after, compiles);

    g_autoptr(Json) path = critical_path_of(steps);
    /* Without the time of make, the longest chain goes through "configures". */
    g_assert_cmpstr(json_object_to_json_string_ext(path, JSON_C_TO_STRING_PLAIN), ==,
                    "{\"steps\":[\"source\",\"compiles\",\"top\"],"
                    "\"seconds\":36.00,\"serial-seconds\":23.00}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/critical-path/longest-chains", test_longest_chains);
    return run_in_scratch();
}
