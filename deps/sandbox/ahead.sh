#!/bin/sh
# ahead.sh make [VARIABLE=VALUE...]: automake makes one folder after the other, which leaves cores
# idle. So this first compiles what it can in all folders at once, and then runs the plain make.
# For each object, libtool.sh leaves the list of its headers in NAME.lo.ahead.
tools=${0%/*}

list_files() { find . ! -type d -printf '%p %i %s %T@\n' | sort; }
# From paths at the start of each line.
names() { sed 's/ [^/]*$//; s|.*/||' | sort -u; }
forget_precompiled() { find "$HPCPKG_PRECOMPILED" -mindepth 1 -delete; }

: >"$tools/shared"
HPCPKG_AHEAD=yes "$@" --keep-going --no-builtin-rules --silent \
    -f Makefile -f "$tools/ahead.mk" hpcpkg-ahead 2>/dev/null
find . -name '*.lo.ahead' >"$tools/records"
[ -s "$tools/records" ] || exec "$@"
{
    xargs -d '\n' cat <"$tools/records" | tr ' ' '\n' | awk '!seen[$0]++'
    # A header that was asked for and not found is in no record.
    grep -rhoIE --include='*.[ch]' --include='*.[ch]pp' --include='*.[ch]xx' --include='*.cc' \
        --include='*.hh' --include='*.inl' '__has_include *\( *[<"][^>"]*' . | sed 's/.*[<"]//'
} | names >"$tools/included"
xargs -d '\n' rm <"$tools/records"
xargs -d '\n' rm -f <"$tools/shared"
forget_precompiled
list_files >"$tools/before"

"$@"
status=$?

# A header that make has since written may be the one that those objects should have read.
late=$(list_files | comm -13 "$tools/before" - | names | comm -12 - "$tools/included")
[ -n "$late" ] || exit $status
printf 'hpcpkg: compiling again, since make has written: %s\n' "$late"
sed 's/\.ahead$//' "$tools/records" | xargs -d '\n' rm -f
exec "$@"
