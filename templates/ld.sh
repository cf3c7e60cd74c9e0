#!/bin/sh
# Written by hpcpkg. GCC and Clang link through this script, so that a program keeps the libraries of
# the loaded modules. ld alone ignores LD_RUN_PATH when it gets -rpath, as it does from mpicc.
for word; do
    # A static program with a run path crashes. GCC passes a long command line in a file.
    case $word in
    -r | -static | --no-dynamic-linker) unset LD_RUN_PATH ;;
    @*) ! grep -qsxE -e '-r|-static|--no-dynamic-linker' "${word#@}" || unset LD_RUN_PATH ;;
    esac
done
# Without the first flag, the LD_LIBRARY_PATH of other modules would outrank the run path.
[ -z "${LD_RUN_PATH-}" ] || set -- --disable-new-dtags "$@" "-rpath=$LD_RUN_PATH"
set -f
IFS=:
for folder in ${COMPILER_PATH-} $PATH; do
    case $folder in "" | */{{links}}/*) continue ;; esac
    [ ! -x "$folder/ld" ] || exec "$folder/ld" "$@"
done
echo "error: there is no ld on PATH; install binutils" >&2
exit 127
