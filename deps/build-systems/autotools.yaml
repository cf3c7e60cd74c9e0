# ./configure, make, make install.
build-needs: [make]
bootstrap: true
tunable: true
# Facts about the compiler and the C library. No type or header here can come from a dependency.
remember: [ac_cv_*of_char, ac_cv_*of_short, ac_cv_*of_int, ac_cv_*of_long, ac_cv_*of_long_long,
           ac_cv_*of_float, ac_cv_*of_double, ac_cv_*of_long_double, ac_cv_*of_*__Complex,
           ac_cv_*of_int*_t, ac_cv_*of_size_t, ac_cv_*of_void_p, ac_cv_type_int*_t,
           ac_cv_type_uint*_t, "opal_cv_c_align_[!o]*", ompi_cv_fortran_*]
cflags-as-flags: true
# With its object gone, a .lo file would still tell make that nothing is to do.
clean: [[find, ., -name, "*.lo", -type, f, -exec, sh, -c,
         'grep -lZ "^# .* a libtool object file" "$@" | xargs -0 rm -f', sh, "{}", +]]
commands:
  configure:
    - [./configure, "--prefix={{prefix}}", "--libdir={{prefix}}/lib", "--sysconfdir={{sysconfdir}}",
       "{{flags}}"]
  build: [[make]]
  install: [[make, install, "DESTDIR={{stage}}"]]
  test: [[make, check]]
# configure only warns of such a flag. One that runs further configure scripts does not even warn.
unknown-flags: |
  warned=$(sed -n 's/^configure: WARNING: unrecognized options: //p' | tr -s ', ' '\n' | sed 's/=.*//')
  is_autoconf=
  [ -f config.status ] && grep -qs '^ac_user_opts=' configure && is_autoconf=yes
  # The scripts that ran; or all of them, if they ran in other folders.
  scripts=$(find . -name configure -type f)
  [ -z "$is_autoconf" ] || scripts=$(find . -name config.log | sed 's/config\.log$/configure/')
  is_named_in() { printf '%s\n' "$2" | tr '\n' '\0' | xargs -0 grep -lsFw -e "$1" | grep -q .; }
  for flag; do
    name=${flag%%=*}
    case $flag in
    # They turn off parts of Automake and libtool, which a project may not use at all.
    --disable-static | --disable-dependency-tracking | --disable-silent-rules | --disable-maintainer-mode) continue ;;
    --enable-* | --disable-* | --with-* | --without-*)
      [ -n "$is_autoconf" ] || printf '%s\n' "$warned" | grep -qFx -e "$name" || continue
      variable=$(printf %s "${name#--}" | sed 's/^disable/enable/; s/^without/with/; s/[-+.]/_/g')
      is_named_in "$variable" "$scripts" && continue ;;
    # configure puts such a name together, or the programs that it runs read it.
    -* | *_cv_*=* | *PATH=*) continue ;;
    *=*)
      [ -n "$is_autoconf" ] || continue
      is_named_in "$name" "$scripts" && continue
      is_named_in "$name" "$(find . -name Makefile.in)" && continue
      make -pf /dev/null 2>&1 | grep -qFw -e "$name" && continue ;;
    *) continue ;;
    esac
    printf '%s\n' "$flag"
  done
