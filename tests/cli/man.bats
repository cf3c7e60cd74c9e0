#!/usr/bin/env bats
# The man pages, as man and mandoc show them.

load ../lib/cli

setup() {
    isolate_fully
    mkdir -p man/man{1,5}
    hpcpkg --man >man/man1/hpcpkg.1
    hpcpkg --man formats >man/man5/hpcpkg-formats.5
}

shown() { LC_ALL=C.UTF-8 MANWIDTH=200 man --warnings=w -M man "$1" 2>warnings | tr -s ' '; }

# The structs that are left out are internal. A config file's keys are the options.
schema_keys() {
    find "$PROJECT/src" -name '*.c' -exec cat {} + | tr -d '\n' | grep -oP 'FIELD\(\w+,\s*"[^"]+' |
        grep -vP '\((Ledger|Published\w+|StoredFile|RetiredFile|Job|AbiFile|Solution|ConfigFile|Section|Prose),' |
        sed 's/.*"//' | sort -u
}

# The last part of each path that has a type.
page_keys() {
    grep -oP '^\\fB(\S*\.)?\K[^.\s]+(?=\\fR \()' man/man5/hpcpkg-formats.5 | tr -d '\134' | sort -u
}

# with_prose SED-SCRIPT: prints the page from a copy of hpcpkg whose prose is edited.
with_prose() {
    mkdir -p copy
    cp "$PROGRAM" copy/hpcpkg
    cp -r "$PROJECT"/{deps,specs,templates} copy
    sed -i "$1" copy/templates/hpcpkg-formats.yaml
    copy/hpcpkg --man formats
}

@test "mandoc finds no fault in either page" {
    need_program mandoc
    # The dates are in the future for a host whose clock is wrong.
    mandoc -T lint -W style man/*/* | grep -v "in the future\|manual not found" >faults || true
    diff /dev/null faults
    mandoc -T ascii man/man1/hpcpkg.1 | grep -q 'signed repository'
}

@test "hpcpkg(1) has every command, and every option as --help gives it" {
    need_program man
    local command line count=0
    run -0 shown hpcpkg
    diff /dev/null warnings
    says "$(hpcpkg --version)" "For every command"
    for command in $(hpcpkg --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        grep -q "^ $command\b" <<<"$output"
        hpcpkg "$command" --help | grep '^  .*--' >>options
    done
    output=$(tr -s '\n ' ' ' <<<"$output")
    while read -r line; do
        says "$line"
        count=$((count + 1))
    done < <(tr -s ' ' <options | sort -u)
    [ "$count" -gt 60 ]
}

@test "hpcpkg-formats(5) reaches every schema" {
    schema_keys >keys
    [ "$(wc -l <keys)" -gt 200 ]
    page_keys | diff keys - ||
        { echo "Add the schema of the keys with '<' to src/cli/man_formats.c." && false; }
}

@test "hpcpkg-formats(5) shows the path, type and form of a key, and where shared keys are" {
    need_program man
    run -0 shown hpcpkg-formats
    output=$(tr -s '\n ' ' ' <<<"$output")
    says "versions.*.more-archives[].sha256 (text, required)" "the 64 hex digits that sha256sum prints" \
        "prepare (commands)" "cpu-only (true/false)" "flags (list)" "For the keys, see REPOSITORIES." \
        "allowed here, see FRAGMENTS." "{{gpu-flags.KIND}}"
}

@test "a key without a description, and a description without a key, are errors" {
    run -1 with_prose '/^      parts\.\*\.after:/d'
    says "the key 'parts.*.after' has no description"
    run -1 with_prose 's/^\(      homepage:\).*/\1/'
    says "the key 'homepage' has no description"
    run -1 with_prose '/^      homepage:/a\      website: A URL.'
    says "no schema has the key 'website'"
    run -1 with_prose 's/^  STACKS:/  PILES:/'
    says "the section 'STACKS' is missing"
}

@test "--man refuses an unknown page" {
    run -1 hpcpkg --man recipes
    says "unknown page 'recipes'" "--man formats"
}

@test "the examples of hpcpkg-formats(5) work as man shows them" {
    need_program man
    LC_ALL=C.UTF-8 man --warnings=w -M man hpcpkg-formats >page 2>warnings
    diff /dev/null warnings
    mkdir -p specs/{stacks,sites,checks,deps/{compilers,build-systems},hello-1.0}
    example() { sed -n "/^ *$1/,/^$/p" page; }
    example 'name: hello' >specs/hello.yaml
    example 'name: mine' >specs/stacks/mine.yaml
    example 'name: ours' >specs/sites/ours.yaml
    example 'checks:$' >specs/checks/hello.yaml
    example 'name: vendorcc' >specs/deps/compilers/vendorcc.yaml
    example 'build-needs: ' >specs/deps/build-systems/scons.yaml
    example 'distro: rocky9' >hpcpkg.yaml
    run -0 hpcpkg lint specs
    says "files: 6, errors: 0"
    run -0 hpcpkg deps --json -q
    json '.distro == "rocky9"'
}
