#include "root/key_split.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"

#include <rpm/rpmpgp.h>
#include <string.h>

enum { PACKET_BIT = 0x80 };

static void add_keys(const guchar *packets, size_t size, GPtrArray *keys)
{
    while (size > 0) {
        size_t length = 0;
        /* What this librpm cannot take apart is left for rpmkeys to explain. */
        if (pgpPubKeyCertLen(packets, size, &length) != 0 || length == 0 || length > size)
            length = size;
        g_ptr_array_add(keys, pgpArmorWrap(PGPARMOR_PUBKEY, packets, length));
        packets += length;
        size -= length;
    }
}

static void add_armoured_keys(const char *text, GPtrArray *keys)
{
    g_autoptr(GPtrArray) lines = strings_split(text, "\r\n");
    g_autoptr(GString) base64 = g_string_new(NULL);
    FOR_EACH (const char, line, lines) {
        if (g_str_has_prefix(line, "-----BEGIN PGP PUBLIC KEY BLOCK")) {
            g_string_truncate(base64, 0);
        } else if (g_str_has_prefix(line, "-----END PGP PUBLIC KEY BLOCK")) {
            gsize size = 0;
            g_autofree guchar *packets = g_base64_decode(base64->str, &size);
            add_keys(packets, size, keys);
        } else if (!strchr(line, ':') && !text_matches(line, "^=[^=]")) {
            /* It is neither a header nor the checksum. */
            g_string_append(base64, line);
        }
    }
}

GPtrArray *key_file_split(const char *path, GError **error)
{
    gsize size = 0;
    g_autofree char *bytes = file_read(path, &size, error);
    if (!bytes)
        return NULL;
    g_autoptr(GPtrArray) keys = strings_new();
    add_armoured_keys(bytes, keys);
    if (keys->len == 0 && (guchar)bytes[0] & PACKET_BIT)
        add_keys((const guchar *)bytes, size, keys);
    if (keys->len == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s contains no OpenPGP key\nReplace it with what 'gpg --export' writes.",
                         path);
    return g_steal_pointer(&keys);
}
