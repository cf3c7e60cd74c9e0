#include "model/forms.h"

#include "model/paths.h"

const Form form_name = {"^[a-z0-9][a-z0-9.+-]*$", "lower-case letters, digits, '.', '+' and '-'"};
const Form form_tag = {"^[a-z0-9][a-z0-9.]*(-[a-z0-9.]+)*$",
                       "lower-case letters, digits, '.' and '-'"};
const Form form_version = {"^[0-9][A-Za-z0-9.~+_-]*$",
                           "a version that starts with a digit, such as 1.20.0 or 5.1.0rc1"};
const Form form_recipe_version = {
    "^(" VERSION_OF_SDK "|[0-9][A-Za-z0-9.~+_-]*)$",
    "a version that starts with a digit, such as 1.20.0 or 5.1.0rc1; or " VERSION_OF_SDK};
const Form form_sdk_release = {"^[0-9]+(\\.[0-9]+){1,2}$", "a release such as 6.4, 6.4.3 or 12.8"};
const Form form_release = {"^[1-9][0-9]{0,8}$", "a whole number from 1 up"};
const Form form_sha256 = {"^(?i:(sha256[:=] ?)?[0-9a-f]{64})$",
                          "the 64 hex digits that sha256sum prints"};
const Form form_line = {"^[^\\x00-\\x1f]+$", "one line of text"};
const Form form_url = {"^(https?|ftp|file|apt)://[^\\x00-\\x1f]+$",
                       "a URL that starts with https://, http://, ftp:// or file://"};
const Form form_prefix = {"^(/(?!\\.\\.?(/|$))[A-Za-z0-9._+-]+)+/?$",
                          "an absolute path of letters, digits and '._+-', without spaces"};
const Form form_installable = {"^(?!(/proc|/sys|/dev|" BUILD_TOP ")(/|$))",
                               "outside /proc, /sys, /dev and " BUILD_TOP
                               ", which cannot hold a package"};
const Form form_relative = {"^(?!/)(?!(.*/)?\\.\\.(/|$))[^\\x00-\\x1f]+$",
                            "a relative path without '..'"};
const Form form_variable = {"^[A-Za-z_][A-Za-z0-9_]*$", "the name of an environment variable"};
/* sh, bash, zsh, fish or a module tool would refuse these, or give them a meaning of their own. */
const Form form_module_variable = {
    "^(?!(_|ARGC|BASH(OPTS|PID|_(?!ENV$).*)|DIRSTACK|E?[GU]ID|EPOCH(REALTIME|SECONDS)|GROUPS|"
    "HISTCMD|IFS|LINENO|"
    "PPID|PWD|S?RANDOM|SECONDS|SHELLOPTS|SHLVL|USERNAME|argv|(cd|f|man)?path|commands|functions|"
    "history|hostname|"
    "modules|options|(pipe)?status|umask|version|HPC_MODULES|LOADEDMODULES|_LMFILES_|hpc_(alone|"
    "rest))$)"
    "[A-Za-z_][A-Za-z0-9_]*$",
    "the name of an environment variable that no shell or module tool keeps for itself"};
const Form form_any_module = {"^(?!.*/\\.\\.(/|$))[A-Za-z0-9][A-Za-z0-9._+/-]*$",
                              "a module's name, such as aocc/4.2"};
