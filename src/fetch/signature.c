#include "fetch/signature.h"

#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/gpg.h"
#include "base/list.h"
#include "base/text.h"

/* Public keys need no agent, and one that gpg started would outlive us. */
#define SETTINGS "no-autostart\nno-permission-warning\ntrust-model always\n"
#define SETTINGS_FILE "gpg.conf"

typedef enum { EXPIRED_KEY_FAILS, EXPIRED_KEY_COUNTS_UNTIL_EXPIRY } ExpiryRule;

static gboolean check(gpgme_error_t status, const char *what, GError **error)
{
    return !status || fail(error, ERROR_STEP, "cannot read %s as OpenPGP data: %s", what,
                           gpgme_strerror(status));
}

/* A file may contain several keys, and gpg passes over those of a kind that it does not know. */
static gboolean import_keys(gpgme_ctx_t context, const char *path, GError **error)
{
    g_auto(gpgme_data_t) file = NULL;
    if (!check(gpgme_data_new_from_file(&file, path, 1), path, error))
        return FALSE;
    gpgme_import_result_t result =
        gpgme_op_import(context, file) ? NULL : gpgme_op_import_result(context);
    return (result && result->imports) || fail(error, ERROR_INPUT,
                                               "%s contains no OpenPGP key that this host's gpg "
                                               "takes\nSee what it is with: gpg --show-keys %s",
                                               path, path);
}

static gpgme_ctx_t keyring_new(const GPtrArray *keys, const char *home, GError **error)
{
    if (!gpg_require(error))
        return NULL;
    g_autofree char *settings = path_join(home, SETTINGS_FILE);
    g_auto(gpgme_ctx_t) context = NULL;
    if (!file_write(settings, SETTINGS, error) || !check(gpgme_new(&context), home, error) ||
        !check(gpgme_ctx_set_engine_info(context, GPGME_PROTOCOL_OpenPGP, NULL, home), home, error))
        return NULL;
    gpgme_set_offline(context, 1);
    FOR_EACH (const char, path, keys)
        if (!import_keys(context, path, error))
            return NULL;
    return g_steal_pointer(&context);
}

static char *describe(gpgme_signature_t signature)
{
    const char *key = signature->fpr ? signature->fpr : "?";
    switch (gpgme_err_code(signature->status)) {
    case GPG_ERR_NO_PUBKEY:
        return g_strdup_printf("none of the pinned keys signed it, but %s", key);
    case GPG_ERR_KEY_EXPIRED:
        return g_strdup_printf("the pinned key %s has expired\nGet the owner's current copy of the "
                               "key, and put it into deps/keys/ of a --specs folder.",
                               key);
    case GPG_ERR_CERT_REVOKED:
        return g_strdup_printf("its owner has revoked the pinned key %s", key);
    case GPG_ERR_BAD_SIGNATURE:
        return g_strdup("it was changed after it was signed");
    default:
        return g_strdup_printf("%s (key %s)", gpgme_strerror(signature->status), key);
    }
}

/* For a signature by an expired key. gpg says no more than that, also of a key that is revoked. */
static gpgme_err_code_t status_when_signed(gpgme_ctx_t context, gpgme_signature_t signature)
{
    g_auto(gpgme_key_t) key = NULL;
    if (gpgme_get_key(context, signature->fpr, &key, 0))
        return GPG_ERR_KEY_EXPIRED;
    gboolean is_late = FALSE;
    for (gpgme_subkey_t part = key->subkeys; part; part = part->next) {
        /* `fpr` may be a key ID, which is the end of a fingerprint. */
        if (part != key->subkeys && !g_str_has_suffix(part->fpr, signature->fpr))
            continue;
        if (part->revoked)
            return GPG_ERR_CERT_REVOKED;
        is_late |= part->expires && signature->timestamp >= (unsigned long)part->expires;
    }
    return is_late ? GPG_ERR_KEY_EXPIRED : GPG_ERR_NO_ERROR;
}

/* Archives sign with several keys, of which we may know only one. */
static gboolean judge(gpgme_ctx_t context, ExpiryRule rule, const char *what, GError **error)
{
    gboolean has_good = FALSE;
    gpgme_signature_t telling = NULL;
    for (gpgme_signature_t signature = gpgme_op_verify_result(context)->signatures; signature;
         signature = signature->next) {
        if (gpgme_err_code(signature->status) == GPG_ERR_KEY_EXPIRED &&
            rule == EXPIRED_KEY_COUNTS_UNTIL_EXPIRY) {
            signature->status = status_when_signed(context, signature);
            if (!signature->status)
                event_note("the key %s has expired, but it signed %s before that", signature->fpr,
                           what);
        }
        gpgme_err_code_t code = gpgme_err_code(signature->status);
        if (!telling || code != GPG_ERR_NO_PUBKEY)
            telling = signature;
        has_good = code != GPG_ERR_BAD_SIGNATURE && (has_good || code == GPG_ERR_NO_ERROR);
        if (code == GPG_ERR_BAD_SIGNATURE)
            break;
    }
    g_autofree char *problem = telling ? describe(telling) : g_strdup("it is not signed");
    return has_good || fail(error, ERROR_STEP,
                            "bad signature on %s: %s\nCheck the mirror, and the repository's "
                            "'keys' in the distro's file.",
                            what, problem);
}

static gboolean verify(gpgme_ctx_t context, gpgme_data_t signature, gpgme_data_t signed_file,
                       gpgme_data_t plain, ExpiryRule rule, const char *what, GError **error)
{
    if (check(gpgme_op_verify(context, signature, signed_file, plain), what, error))
        return judge(context, rule, what, error);
    error_advise(error, "Check that the mirror serves the file itself, not a login page.");
    return FALSE;
}

char *signature_open(const char *path, const GPtrArray *keys, const char *scratch, const char *what,
                     GError **error)
{
    g_auto(gpgme_ctx_t) context = keyring_new(keys, scratch, error);
    g_auto(gpgme_data_t) signed_file = NULL;
    g_auto(gpgme_data_t) plain = NULL;
    if (!context || !check(gpgme_data_new_from_file(&signed_file, path, 1), what, error) ||
        !check(gpgme_data_new(&plain), what, error) ||
        !verify(context, signed_file, NULL, plain, EXPIRED_KEY_FAILS, what, error))
        return NULL;
    return gpg_take_text(g_steal_pointer(&plain));
}

static gboolean check_detached(const char *path, const char *signature, const GPtrArray *keys,
                               const char *scratch, ExpiryRule rule, const char *what,
                               GError **error)
{
    g_auto(gpgme_ctx_t) context = keyring_new(keys, scratch, error);
    g_auto(gpgme_data_t) signed_file = NULL;
    g_auto(gpgme_data_t) detached = NULL;
    return context && check(gpgme_data_new_from_file(&signed_file, path, 1), what, error) &&
           check(gpgme_data_new_from_file(&detached, signature, 1), what, error) &&
           verify(context, detached, signed_file, NULL, rule, what, error);
}

gboolean signature_check(const char *path, const char *signature, const GPtrArray *keys,
                         const char *scratch, const char *what, GError **error)
{
    return check_detached(path, signature, keys, scratch, EXPIRED_KEY_FAILS, what, error);
}

gboolean signature_check_as_signed(const char *path, const char *signature, const GPtrArray *keys,
                                   const char *scratch, const char *what, GError **error)
{
    return check_detached(path, signature, keys, scratch, EXPIRED_KEY_COUNTS_UNTIL_EXPIRY, what,
                          error);
}

/* `fingerprint` NULL is all. */
static char *export_keys(gpgme_ctx_t context, const char *fingerprint, gpgme_export_mode_t mode,
                         const char *what, GError **error)
{
    g_auto(gpgme_data_t) keys = NULL;
    gpgme_set_armor(context, 1);
    if (!check(gpgme_data_new(&keys), what, error) ||
        !check(gpgme_op_export(context, fingerprint, mode, keys), what, error))
        return NULL;
    return gpg_take_text(g_steal_pointer(&keys));
}

char *signature_pick_key(const char *path, const char *fingerprint, const char *scratch,
                         const char *what, GError **error)
{
    g_auto(gpgme_ctx_t) context = keyring_new(NULL, scratch, error);
    g_auto(gpgme_data_t) file = NULL;
    g_auto(gpgme_key_t) key = NULL;
    if (!context)
        return NULL;
    /* gpg also finds a key by a subkey, and anyone can attach the pinned key to their own. */
    if (gpgme_data_new_from_file(&file, path, 1) || gpgme_op_import(context, file) ||
        gpgme_get_key(context, fingerprint, &key, 0) || !text_is(key->subkeys->fpr, fingerprint))
        return fail_null(error, ERROR_STEP,
                         "%s does not contain the pinned key %s\nCheck the mirror. If the key has "
                         "been replaced, confirm the new one with its owner and change "
                         "'key-fingerprint' in the distro's file.",
                         what, fingerprint);
    return export_keys(context, fingerprint, GPGME_EXPORT_MODE_MINIMAL, what, error);
}

char *signature_armour_keys(const char *path, const char *scratch, GError **error)
{
    g_auto(gpgme_ctx_t) context = keyring_new(NULL, scratch, error);
    return context && import_keys(context, path, error)
               ? export_keys(context, NULL, GPGME_EXPORT_MODE_MINIMAL, path, error)
               : NULL;
}

gboolean signature_has_expired_key(const char *path, const char *subkey, const char *scratch)
{
    g_auto(gpgme_ctx_t) context = keyring_new(NULL, scratch, NULL);
    if (!context || !import_keys(context, path, NULL) || gpgme_op_keylist_start(context, NULL, 0))
        return FALSE;
    gboolean has_expired = FALSE;
    for (gpgme_key_t key; !gpgme_op_keylist_next(context, &key); gpgme_key_unref(key))
        for (gpgme_subkey_t part = key->subkeys; part; part = part->next)
            has_expired |=
                part->expired &&
                (part == key->subkeys || (subkey ? text_is(part->fpr, subkey) : part->can_sign));
    return has_expired;
}

char *signature_update_keys(const char *path, const GPtrArray *updates, const char *scratch,
                            GError **error)
{
    g_auto(gpgme_ctx_t) context = keyring_new(NULL, scratch, error);
    g_autofree char *settings = path_join(scratch, SETTINGS_FILE);
    /* With merge-only, gpg adds no key that the keyring lacks. */
    if (!context || !import_keys(context, path, error) ||
        !file_write(settings, SETTINGS "import-options merge-only\n", error))
        return NULL;
    FOR_EACH (const char, update, updates)
        import_keys(context, update, NULL);
    /* Not minimal: Sequoia judges an old package by the self-signature of that time. */
    return export_keys(context, NULL, 0, path, error);
}
