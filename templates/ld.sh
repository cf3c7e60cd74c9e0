#!/bin/sh
# Written by hpcpkg. GCC and Clang link through this script, so that a program keeps the libraries that
# it takes from the loaded modules. HPC_RUN_PATH lists their folders.
set -f
IFS='
'
# A long command line comes in a file.
words=$(for word; do
    case $word in
    @*) xargs printf '%s\n' <"${word#@}" ;;
    *) printf '%s\n' "$word" ;;
    esac
done)
searched=$(printf '%s\n' "$words" | sed -n 's/^-L//p')

# Prints the first of these files that ld finds.
search() {
    for folder in $searched; do
        for name; do
            [ ! -e "$folder/$name" ] || { printf '%s\n' "$folder/$name" && return; }
        done
    done
}

libraries=$(for word in $words; do
    case $word in
    -static | -Bstatic) is_static=yes ;;
    -Bdynamic) is_static= ;;
    -l:*) [ "${is_static-}" ] || search "${word#-l:}" ;;
    -l*) [ "${is_static-}" ] || search "lib${word#-l}.so" "lib${word#-l}.a" ;;
    [!-]*.so | [!-]*.so.*) [ ! -e "$word" ] || printf '%s\n' "$word" ;;
    esac
done | grep -v '\.a$')

# FOLDER: whether the link takes libraries from it, and none of their names from elsewhere.
is_used() {
    used=1
    for file in $libraries; do
        own=$1/${file##*/}
        [ -e "$own" ] || continue
        # shellcheck disable=SC3013 # every sh on Linux has -ef
        [ "$file" -ef "$own" ] || grep -qxF "INPUT(\"$own\")" "$file" || return 1
        used=0
    done
    return $used
}

# On installing, CMake and Meson cut out their own run path. Ours survives that whole, because it comes
# first and ends in a slash. Without the flag, the LD_LIBRARY_PATH of other modules would outrank it.
run_path=
for folder in $(printf '%s\n' "${HPC_RUN_PATH-}" | tr : '\n'); do
    ! is_used "$folder" || run_path=$run_path:$folder/
done
if [ -n "$run_path" ]; then
    # ld reads LD_RUN_PATH only if it gets no -rpath.
    case $words in *-rpath[!-]*) ;; *) run_path=$run_path${LD_RUN_PATH:+:$LD_RUN_PATH} ;; esac
    set -- --disable-new-dtags "-rpath=${run_path#:}" "$@"
fi

# GCC names its own folders in COMPILER_PATH. Clang would look beside itself.
caller=$(readlink "/proc/$PPID/exe")
IFS=:
for folder in ${COMPILER_PATH-} "${caller%/*}" $PATH /usr/bin; do
    case $folder in "" | */"{{links}}"/*) continue ;; esac
    [ ! -x "$folder/ld" ] || exec "$folder/ld" "$@"
done
echo "error: there is no ld on PATH; install binutils" >&2
exit 127
