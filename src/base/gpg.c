#include "base/gpg.h"
#include "base/shipped.h"

#include "base/error.h"

gboolean gpg_require(GError **error)
{
    gpgme_check_version(NULL);
    return !gpgme_engine_check_version(GPGME_PROTOCOL_OpenPGP) ||
           fail(error, ERROR_INPUT,
                "gpg is not installed; hpcpkg needs it to check and make signatures\n%s",
                shipped_install_advice("gnupg2 (on Debian and Ubuntu: gpg)"));
}

char *gpg_take_text(gpgme_data_t data)
{
    size_t size = 0;
    char *bytes = gpgme_data_release_and_get_mem(data, &size);
    char *text = g_strndup(bytes ? bytes : "", size);
    gpgme_free(bytes);
    return text;
}
