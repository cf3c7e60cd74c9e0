#!/usr/bin/env bats
# The manual's example files load, and its links lead somewhere.

load ../lib/cli

setup() {
    isolate_fully
    PAGES=("$PROJECT"/{README,CHANGELOG,CONTRIBUTING}.md "$PROJECT"/docs/*.md)
}

# write_examples PAGE: each YAML block becomes a file, by its first line. That is a comment with the
# file's path, or with the kind of file that the block is a part of. Prints how many there were.
write_examples() {
    mkdir -p specs/{stacks,sites,checks,deps/compilers,source}
    awk 'function start(path, top) { file = path; printf "%s", top >>file; count++ }
        /^```/ { if (file) close(file); file = ""; is_first = $0 == "```yaml"; next }
        is_first {
            is_first = 0
            name = "part" NR
            if (/^# (hpcpkg\.yaml|specs\/.*\.yaml)$/) start($2)
            else if (/^# in a site$/) start("specs/sites/" name ".yaml", "name: " name "\n")
            else if (/^# in a recipe$/) {
                start("specs/" name ".yaml", "name: " name "\nsummary: A part\nlicense: MIT\nversions: {\"1.0\": {folder: source}}\n")
                recipes[file] = 1
            } else if (!/^# for Spack$/) { print FILENAME ":" NR ": which file is this?" >"/dev/stderr"; exit 1 }
        }
        file { print >>file; if (/^build:/) delete recipes[file] }
        END { for (file in recipes) print "build: {system: cmake}" >>file; print count + 0 }' "$1"
}

@test "every example file loads" {
    local page count total=0
    for page in "${PAGES[@]}"; do
        mkdir "$BATS_TEST_TMPDIR/${page##*/}"
        cd "$BATS_TEST_TMPDIR/${page##*/}"
        count=$(write_examples "$page")
        total=$((total + count))
        touch specs/source/Makefile
        cp "$PROJECT"/deps/keys/rocky-9.asc specs/deps/oracle.asc
        cp specs/deps/oracle.asc specs/sites/ofed.asc
        [ -z "$(find specs -name '*.yaml')" ] || hpcpkg lint specs
        [ ! -e hpcpkg.yaml ] || HPCPKG_DISTRO=debian12 hpcpkg deps >/dev/null
    done
    [ "$total" -ge 20 ]
}

# anchors PAGE: those of its headings.
anchors() { awk '/^```/ { inside = !inside } !inside && sub(/^#+ /, "")' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-'; }

@test "every link leads to a page and a heading, and the README leads to every page" {
    local page link target count=0
    for page in "${PAGES[@]}"; do
        while read -r link; do
            target=${link%%#*}
            target=${page%/*}/${target:-${page##*/}}
            [ -e "$target" ] && { [[ $link != *#* ]] || anchors "$target" | grep -qx -- "${link#*#}"; } ||
                echo "${page##*/}: $link" >>broken
            count=$((count + 1))
        done < <(grep -oP '\]\(\K(?!https:)[^)]+' "$page")
        [[ $page != */docs/* ]] || grep -qF "(docs/${page##*/})" "$PROJECT/README.md" || echo "$page" >>broken
    done
    [ "$count" -gt 100 ]
    [ ! -e broken ] || { cat broken && false; }
}
