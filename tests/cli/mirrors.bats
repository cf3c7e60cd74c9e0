#!/usr/bin/env bats
# Metalinks and mirror lists, over stand-in repositories.

load ../lib/metadata

setup_file() { prepare_toy; }
teardown_file() { forget_toy; }
teardown() { stop_server; }

# www/os is the repository's own URL; one and two are up to date, and stale is not.
setup() {
    start_toy rpm
    rpm_repo stale <<<'app 1-1'
    rpm_repo os <<<$'app 2-1 requires=lib\nlib 1-1'
    cp -r www/os www/one
    cp -r www/os www/two
}

hash_of() { echo "<verification><hash type=\"sha256\">$(sum_of "www/$1/repodata/repomd.xml")</hash></verification>"; }

# metalink URL...: best first, but written the other way round.
metalink() {
    local url preference=100 urls=
    for url; do
        urls="<url preference=\"$((preference--))\">$url/repodata/repomd.xml</url>$urls"
    done
    cat >www/metalink <<END
<?xml version="1.0" encoding="utf-8"?>
<metalink version="3.0" xmlns="http://www.metalinker.org/" xmlns:mm0="http://fedorahosted.org/mirrormanager">
 <files><file name="repomd.xml">$(hash_of os)
  <mm0:alternates><mm0:alternate>${ALTERNATE:+$(hash_of "$ALTERNATE")}</mm0:alternate></mm0:alternates>
  <resources><url preference="100">rsync://127.0.0.1/os/repodata/repomd.xml</url>$urls</resources>
 </file></files>
</metalink>
END
    use os "metalink: '$SERVER/metalink?repo=os&arch=any'"
    want app
}

asked() { cut -d / -f 2 requests | cut -d '?' -f 1 | uniq | paste -s -d ' '; }

@test "the metalink's best mirror serves everything" {
    metalink "$SERVER"/{one,two}
    run -0 fetch_packages
    [ "$(asked)" = "metalink one" ]
}

@test "a mirror that is down, stale or badly signed gives way to the next" {
    echo >>www/one/repodata/repomd.xml
    metalink "$CLOSED" "$SERVER"/{stale,one,two}
    run -0 fetch_packages
    says "cannot reach $CLOSED" "$SERVER/stale is not the one that the metalink" "bad signature"
    [ "$(asked)" = "metalink stale one two" ]
    grep -q /two/app-2-1 requests
}

@test "an earlier repomd.xml that the metalink still names is taken" {
    ALTERNATE=stale metalink "$SERVER/stale"
    solves_to app-1-1
}

@test "a package that one mirror lacks or spoils comes from another, also with all solved" {
    metalink "$CLOSED" "$SERVER"/{one,two}
    run -0 hpcpkg build --dry-run
    rm www/one/app-* www/two/lib-*
    echo spoilt >"$(echo www/one/lib-*)"
    : >requests
    run -0 fetch_packages
    grep -q /two/app-2-1 requests
    grep -q /os/lib-1-1 requests
    run -1 grep repodata requests
}

@test "a package that no mirror has is an error" {
    metalink "$SERVER"/{one,two}
    rm www/*/lib-*
    run -2 fetch_packages
    one_error
    says "cannot fetch $SERVER/os/lib-1-1" "mirrors that its repository lists have failed too" "Try again later"
    [ "$(grep -c lib-1-1 requests)" -ge 3 ]
}

@test "the repository's own URL is the last resort, and must fit the metalink too" {
    metalink "$SERVER/stale"
    solves_to app-2-1 lib-1-1
    cp -r www/stale/repodata www/os
    refused --refresh
    says "hpcpkg: repodata/repomd.xml at $SERVER/os is not the one" "--mirror os=URL"
}

@test "a list that cannot be had or read gives a note" {
    metalink "$SERVER/one"
    echo '<html>Please log in</html>' >www/metalink
    run -0 hpcpkg deps --resolve
    says "list of mirrors cannot be used, so hpcpkg asks $SERVER/os: it is not a metalink"
    rm www/metalink
    run -0 hpcpkg deps --resolve --refresh
    says "list of mirrors cannot be used" 404
}

@test "--mirror takes the metalink's place" {
    metalink "$SERVER/one"
    run -0 fetch_packages --mirror "os=$SERVER/stale"
    [ "$(asked)" = stale ]
}

@test "a mirror list is gone through in order" {
    printf '# Near you:\r\n%s/\r\n%s/absent\r\n\r\n%s/two/\r\n' "$CLOSED" "$SERVER" "$SERVER" >www/list
    use os "mirrorlist: '$SERVER/list'"
    want app
    run -0 fetch_packages
    [ "$(asked)" = "list absent two" ]
}

@test "a metalink with a SHA-512 alone still tells a stale mirror" {
    metalink "$SERVER/stale" "$SERVER/one"
    local repomd=www/os/repodata/repomd.xml
    sed -i "s/sha256\">$(sum_of $repomd)/sha512\">$(sha512_of $repomd)/" www/metalink
    grep -q sha512 www/metalink
    solves_to app-2-1 lib-1-1
    [ "$(asked)" = "metalink stale one" ]
}
