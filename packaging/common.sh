# shellcheck shell=sh
# What the scripts here share. They run in the top folder of the sources.

umask 022
export LC_ALL=C
# The same default as hpcpkg's own, so that no result depends on git or on the clock.
export SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-1767225600}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

die() {
    printf '%s\n' "$@" >&2
    exit 1
}

# The project's files, sorted. A stray one in specs/mpi-check would change that source's hash, so
# they are those that git tracks, or that a release lists.
sources() {
    if [ -e .git ] && git -c core.quotePath=false ls-files >"$work/listed" 2>/dev/null; then
        :
    elif [ -f MANIFEST ]; then
        cp MANIFEST "$work/listed"
    else
        echo "Neither git nor a MANIFEST lists the sources, so stray files are taken too." >&2
        find . \( -path ./.git -o -path ./.build -o -path ./dist -o -path ./hpcpkg \
            -o -path './out/[!.]*' \) -prune -o ! -type d -printf '%P\n' >"$work/listed"
    fi
    sort -u "$work/listed" | while IFS= read -r file; do
        if [ -e "$file" ] || [ -L "$file" ]; then printf '%s\n' "$file"; fi
    done
}

# pack FOLDER LIST [OPTION...]: a tar of those files that depends on nothing but their names, their
# contents, and whether they are executable.
pack() {
    folder=$1 list=$2
    shift 2
    tar --create --file - --format gnu --owner 0 --group 0 --numeric-owner --hard-dereference \
        --mode u=rwX,go=rX,a-s --mtime "@$SOURCE_DATE_EPOCH" "$@" --directory "$folder" \
        --no-recursion --files-from "$list"
}

# copy FROM LIST TO: with their modes, whatever the umask; folders that exist stay as they are.
copy() {
    mkdir -p "$3"
    pack "$1" "$2" >"$work/copy.tar"
    (cd "$3" && tar --extract --no-same-owner --touch --file -) <"$work/copy.tar"
}

# stage PREFIX: all that is installed, in a new folder.
stage() {
    sources >"$work/sources"
    grep -E '^(deps|specs|templates)/' "$work/sources" >"$work/data"
    grep -E '^((README|CHANGELOG|CONTRIBUTING)\.md$|docs/)' "$work/sources" >"$work/manual"
    copy . "$work/data" "$1/share/hpcpkg"
    copy . "$work/manual" "$1/share/doc/hpcpkg"
    install -D -m 755 hpcpkg "$1/bin/hpcpkg"
    install -D -m 644 packaging/completion.bash "$1/share/bash-completion/completions/hpcpkg"
    install -D -m 644 packaging/completion.zsh "$1/share/zsh/site-functions/_hpcpkg"
    mkdir -p "$1/share/man/man1" "$1/share/man/man5"
    ./hpcpkg --man >"$1/share/man/man1/hpcpkg.1"
    ./hpcpkg --man formats >"$1/share/man/man5/hpcpkg-formats.5"
}

# deliver FILE: into $TO, where it appears whole.
deliver() {
    mkdir -p "$TO"
    cp "$1" "$TO/.${1##*/}.new"
    mv -f "$TO/.${1##*/}.new" "$TO/${1##*/}"
    printf '%s\n' "$TO/${1##*/}"
}
