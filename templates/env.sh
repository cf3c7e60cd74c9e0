# What the module {{name}}-{{flavour}} does, for a shell without modules: . {{prefix}}/env.sh
{{#has-uses}}

# This list has all that it uses, directly or not. So each of those scripts skips its own list.
if [ "${hpc_alone-}" != "{{prefix}}" ]; then
{{#below}}
    hpc_alone="{{prefix}}" && . "$hpc_alone/env.sh"
{{/below}}
fi
{{/has-uses}}

# Puts a folder first in a variable, taking it out of any later place.
hpc_prepend() {
    eval "hpc_rest=\${$1-}"
    case ":$hpc_rest:" in
    *":$2:"*)
        hpc_rest=":$hpc_rest:"
        # Both patterns search from the end, where it is when this is read again. That is faster.
        hpc_rest="${hpc_rest%":$2:"*}:${hpc_rest##*":$2:"}"
        hpc_rest=${hpc_rest#:}
        hpc_rest=${hpc_rest%:}
        ;;
    esac
    export "$1=$2${hpc_rest:+:$hpc_rest}"
}

{{#linker-folder}}
# FOLDER SONAME...: programs that are linked get a run path to the folder. It also joins
# LD_LIBRARY_PATH, unless the node has one of these libraries: the node's own programs must keep that.
hpc_libraries() {
    hpc_folder=$1
    shift
    hpc_found=$(printf '/%s$\n' "$@" | LC_ALL=C grep -csz -f - /etc/ld.so.cache) || hpc_found=
    for hpc_rest; do
{{#system-folders}}
        [ ! -e "{{.}}/$hpc_rest" ] || hpc_found=1
{{/system-folders}}
    done
    hpc_prepend HPC_RUN_PATH "$hpc_folder"
    hpc_prepend COMPILER_PATH "{{.}}"
    [ -n "$hpc_found" ] || hpc_prepend LD_LIBRARY_PATH "$hpc_folder"
    unset hpc_folder hpc_found
}

{{/linker-folder}}
{{#prepend}}
{{#may-shadow}}
hpc_libraries "{{value}}"{{#sonames}} "{{.}}"{{/sonames}}
{{/may-shadow}}
{{^may-shadow}}
hpc_prepend {{variable}} "{{value}}"
{{/may-shadow}}
{{/prepend}}
{{#with-default}}
# An empty entry stands for the system's pages.
case ":${{.}}:" in *::*) ;; *) {{.}}="${{.}}:" ;; esac
{{/with-default}}
{{#set}}
export {{variable}}="{{value}}"
{{/set}}
unset -f hpc_prepend{{#linker-folder}} hpc_libraries{{/linker-folder}}
unset hpc_alone hpc_rest
