# CMake writes Makefiles, so that the build shares its jobs with the other steps.
build-needs: [cmake, make]
module-variables: true
gpu-arch-flag: "-D{{variable}}={{architectures}}"
# CMake 4 would refuse a project that names a minimum version before 3.5.
env: {CMAKE_POLICY_VERSION_MINIMUM: "3.5"}
commands:
  configure:
    - [cmake, -S, ., -B, .hpcpkg-cmake, -G, Unix Makefiles, -DCMAKE_BUILD_TYPE=Release,
       -DCMAKE_INSTALL_LIBDIR=lib, "-DCMAKE_INSTALL_PREFIX={{prefix}}",
       "-DCMAKE_INSTALL_SYSCONFDIR={{sysconfdir}}",
       # In a portable root, CMake would find the libraries that it runs on itself.
       "-DCMAKE_SYSTEM_IGNORE_PATH=/hpcpkg-build/toolchain;/hpcpkg-build/toolchain/include",
       "{{flags}}"]
  build: [[make, -C, .hpcpkg-cmake]]
  install: [[make, -C, .hpcpkg-cmake, install, "DESTDIR={{stage}}"]]
  test: [[cmake, -E, chdir, .hpcpkg-cmake, ctest, --output-on-failure, --no-tests=error, "-j{{jobs}}"]]
# CMake only warns of such a variable. The last list is the project's: it may run CMake for others.
unknown-flags: |
  unused=$(sed -n '/^-- Generating done/h; /^-- Generating done/!H; ${g;p;}' |
    sed -n '/Manually-specified variables were not used/,/^[^ ]/s/^    //p')
  before=
  for flag; do
    case $before$flag in
    -D?*)
      name=${flag#-D}
      if printf '%s\n' "$unused" | grep -qFx -e "${name%%[:=]*}"; then printf '%s\n' "$flag"; fi ;;
    esac
    before=
    [ "$flag" != -D ] || before=-D
  done
