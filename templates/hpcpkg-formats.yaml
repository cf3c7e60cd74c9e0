# The prose of hpcpkg-formats(5). `hpcpkg --man formats` adds each key's type and form from the
# schemas, and fails if a key has no description here or a description has no key.
#
# - src/cli/man_formats.c ties a schema to a heading. A heading with lower case is a subsection.
# - In `text`, an indented paragraph is an example. Text between backticks becomes bold.
# - `keys` are printed in this order. A leading + marks a key that is read or written without the
#   section's schema. In a section without a schema, `keys` is a plain list of terms.
sections:
  DESCRIPTION:
    text: |
      This page lists the keys of the YAML files that you write for hpcpkg. It also describes the
      lock, the report, the verdict of verify, and the output of `--json`.

      An unknown or duplicate key is an error. The message names the file and the line. Values stay
      text, so the version 1.10 does not become 1.1. A relative path starts at the folder of the
      file that contains the path. `hpcpkg lint DIR` checks your files without building.

      Put your own files in a folder DIR, and give `--specs DIR`. If several folders have a file of
      the same name, the first folder wins. The shipped files in PREFIX/share/hpcpkg come last.

  Key paths and types:
    text: |
      Each key is shown with its path. In a path, `a.b` is the key b inside the map a. `a.*.b` is
      the key b inside each entry of the map a; you choose the names of the entries. `a[].b` is the
      key b inside each item of the list a.

      A nested key that is marked "required" is required only if you write its parent. The types
      are:

        text          summary: One line
        true/false    test: true
        list          needs: [cc, zlib]
        commands      prepare: [[./autogen.sh], [make, clean]]
        map           env: {FFLAGS: -O2}
        map of maps   versions: {"1.0": {folder: src}}
        list of maps  mounts: [{path: /opt/x, from: /shared/x}]

      A command is a list: the program, then its arguments. No shell reads the command, so *, $HOME
      and > are plain text. A glob is a shell pattern, such as lib/*.so.

  CONFIG FILES:
    text: |
      A config file sets defaults for the options of `hpcpkg`(1). Each key is the name of an option,
      without the leading dashes. A switch takes true or false. An option of the form NAME=VALUE
      takes a map.

        distro: rocky9
        source-dir: tarballs
        mirror: {rocky: https://mirror.example.org/rocky}

      hpcpkg reads `./hpcpkg.yaml`, `~/.config/hpcpkg/config.yaml` and `/etc/hpcpkg/config.yaml`.
      The first file that sets an option wins. Flags and environment variables win over all three
      files.

  RECIPES:
    text: |
      A recipe, `DIR/NAME.yaml`, says how to build one component.

        name: hello
        summary: One line
        license: MIT
        versions:
          "1.0": {folder: hello-1.0}
        needs: [cc]
        build: {system: autotools, flags: [--disable-static]}
        expect: [lib/libhello.so]
    keys:
      name: The name of the component. It must match the file name.
      summary: A short description, for the packages and the module.
      description: A longer description, for the packages and the module.
      homepage: The URL of the project.
      license: The licence, as an SPDX expression such as `BSD-3-Clause`.
      license-files: >-
        Globs for the licence files in the source. The files are shipped in share/licenses/. The
        default is LICENSE*, COPYING* and similar names.
      redistribution: >-
        Says how the licence limits redistribution. `build` and `publish` print this text.
      versions: >-
        The known versions, each with its source. Give each version either `url` and `sha256`, or
        `folder`. The version `sdk` is for a library that comes with the GPU SDK, such as RCCL.
      versions.*.url: >-
        The address of the source archive. `apt://debian/PATH` is a file in Debian's archive.
        `conda://conda-forge/SUBDIR/FILE.conda` is a conda-forge package.
      versions.*.sha256: The checksum of the archive.
      versions.*.folder: >-
        A folder with the sources, in place of `url`, `sha256` and `more-archives`. A relative path
        starts at the recipe.
      versions.*.more-archives: >-
        Further archives. Each is unpacked over the first archive. If two archives have the same
        file, the later archive wins.
      versions.*.more-archives[].url: The address of the archive.
      versions.*.more-archives[].sha256: The checksum of the archive.
      versions.*.more-archives[].into: >-
        The folder of the source in which the archive is unpacked. The default is the top folder.
      versions.*.build: >-
        Replaces the recipe's `build` for this version. With `system: binary`, the version ignores
        the recipe's `parts`, `embedded`, `license-files`, `flags`, `env`, `patches`, `prepare`,
        `build-needs` and `build-uses`. Keys under the version, or under a condition that asks for
        `prebuilt`, still apply.
      versions.*.license: Replaces the recipe's `license` for this version.
      versions.*.redistribution: Replaces the recipe's `redistribution` for this version.
      versions.*.not-built: >-
        True if nobody has built this version with this recipe. `hpcpkg list specs` shows the mark.
      versions.*.tuning: Has no effect. The key is accepted so that old recipes still load.
      url: >-
        The address of any version that `versions` does not list. It may contain `{{version}}`,
        `{{major}}` and `{{minor}}`. To build such a version, give `--set` and `--sha256`. With this
        key, `versions` may be empty: `{}`.
      not-built: >-
        True if nobody has built any version with this recipe. `hpcpkg list specs` shows the mark.
      optional-submodules: >-
        Globs for the git submodules that may be empty in a checkout. Any other empty submodule
        stops the build.
      build: The build system, with its flags, commands and tests.
      when: >-
        Keys that apply only if a condition is true: `when: {cuda: {needs: [nvcc]}}`. Each name is a
        condition; see CONDITIONS.
      when.*.when: Nested conditions. They apply only if the outer condition is true too.
      features: >-
        Optional features that `--with` turns on. Each name maps to a one-line description. Each
        name is also a condition.
      provides: >-
        Further names by which other recipes can use this component, such as `mpi`. The default is
        `module.family`. Two components that list the same name cannot be in one stack, except MPIs.
      stands-in-for: >-
        The distro's libraries that this component replaces. The audit refuses a binary of the stack
        that needs one of those libraries.
      network: >-
        Marks the recipe as the library for that network, such as `ucx`. With another `--network`,
        the stack leaves the component out, unless another component uses it.
      cpu-only: >-
        True if the component needs no GPU and no network library. Its build sees neither. It gets
        the flavour `cpu`, and is built once for all GPUs. It can use only other `cpu-only`
        components.
      accompanies: >-
        Marks this component as a tool for the named component, as mpi-check is for the MPI. The
        tool's names and paths include the name and version of the named component. The named
        component stays the stack's main module. If a lock lacks the tool, the build leaves the tool
        out.
      dependent-env: >-
        Environment variables for the builds of the components that use this component. An MPI sets
        them so that mpicc runs hpcpkg's compiler wrappers: `{OMPI_CC: "{{cc}}"}`.
      module: What the module file does, besides adding the usual search paths.
      module.family: >-
        The module's family, such as `mpi`. Only one module of a family can be loaded at a time.
      module.set: Environment variables that the module sets, each with its value.
      module.prepend: >-
        Environment variables, each with a list of folders that the module prepends. The builds of
        the components that use this component get the folders too.
      parts: >-
        Libraries that are bundled in the source archive, such as Open MPI's hwloc. Each part is
        built as a separate step, and installed in bundled/ under the prefix.
      parts.*.source: A glob for the part's folder or archive, inside the component's source.
      parts.*.build: The part's build system.
      parts.*.after: Earlier parts that this part is built against.
      parts.*.takes-flags: Globs for the component's flags that the part gets too.
      parts.*.expect: Globs for files that the part must install.
      parts.*.remove: Globs for installed files of the part that are not shipped.
      parts.*.license: The part's licence, as an SPDX expression.
      parts.*.license-files: Globs for the licence files in the part's source.
      embedded: >-
        Bundled source trees that the main build compiles in. They are listed only for the SBOM. The
        SBOM leaves out a tree that the source does not have.
      embedded.*.source: A glob for the tree's folder or archive, inside the component's source.
      embedded.*.license: The tree's licence, as an SPDX expression.
      embedded.*.unless-flags: >-
        Globs for flags, such as `--with-json=system`. If one of the component's flags matches, the
        SBOM leaves the tree out.

  Build keys:
    text: |
      These keys go under `build`, in a recipe, a version or a part.

        build:
          system: cmake
          subfolder: src
          flags: [-DBUILD_SHARED_LIBS=ON]
          test: true
    keys:
      system: >-
        The build system: `autotools`, `cmake`, `make`, `meson`, `python`, `binary`, `commands`, or
        your own; see BUILD SYSTEMS.
      flags: >-
        The first flags for the build system. Conditions, stacks and sites add more. The flags go to
        configure, cmake, meson setup, pip install or every run of make.
      subfolder: >-
        The folder of the source in which the commands run. `patches`, `prepare` and `license-files`
        still start at the top of the source. With `system: binary`, the contents of this folder
        become the prefix.
      test: >-
        True runs the build system's tests, such as make check, ctest or meson test. A failed test
        fails the build.
      optimizes: >-
        For autotools. True if configure adds its own -O flag. `--cflags` then does not add -O2.
      commands: >-
        Your own commands. Each list replaces the build system's list of the same name. The argument
        `"{{flags}}"` stands for all the flags. For other values, see VALUES.
      commands.configure: The commands that configure the source.
      commands.build: The commands that compile.
      commands.install: The commands that install. They must install into `{{stage}}{{prefix}}`.
      commands.test: >-
        The commands that test the result. They run last. A recipe's own test commands always run,
        even without `test: true`.

  SBOM keys:
    text: |
      These keys tell vulnerability scanners what a source is. They are allowed at the top of a
      recipe, in a part, and in an embedded tree. Changing them does not recompile anything.

        purl: pkg:github/open-mpi/ompi@v{{version}}
        embedded:
          json-c:
            source: modules/json-c
            cpe: json-c:json-c
            version-from:
              file: json_c_version.h
              find: ['define JSON_C_VERSION "([^"]+)"']
    keys:
      cpe: >-
        The name in the National Vulnerability Database (NVD). Scanners match C libraries by this
        name.
      purl: >-
        The package URL. hpcpkg appends the version, unless you place the version yourself, as in
        `@v{{version}}`. The default is pkg:generic/NAME.
      version-from: >-
        How to read the version from the source tree. Most bundled trees do not need this key:
        hpcpkg tries the tree's name, VERSION, configure and CMakeLists.txt. A tree with no version
        is listed as a piece of the component's source, and gets no CPE. At the top of a recipe, the
        key applies only to a source folder, because no checksum fixes a folder's version.
      version-from.file: The file to search. Without this key, the name of the tree is searched.
      version-from.find: Regular expressions to search for. Each must have at least one group.
      version-from.format: >-
        How to write the version, with $1 to $9 for the groups: `$1.$2rc$3`. By default the groups
        are joined with dots.

  FRAGMENTS:
    text: |
      A fragment is a set of keys that adds to a component's build. A fragment can be at the top of
      a recipe, under a version, under a condition in `when`, under a component in a stack, and
      under a component in a site. The fragments add up, in that order.
    keys:
      flags: More flags for the build system.
      drop-flags: >-
        Globs for earlier flags to remove, including the flags of parts. A glob matches the flag as
        it is written, before `{{...}}` is filled in. In a recipe or a stack, each glob must match a
        flag of the recipe.
      unchecked-flags: >-
        A flag that the build system does not know stops the build. These globs turn that check off
        for flags in the same file: `[--without-*]`.
      env: >-
        Environment variables for every command of the component and its parts. `NAME: text` sets
        the variable. `NAME: [a, b]` puts a:b before the current value. PATH is always prepended in
        that way. LDFLAGS and CPPFLAGS are added to the flags that hpcpkg sets.
      passes: >-
        Builds the source several times into one prefix. Each name maps to the extra flags of one
        pass: `{single: [--enable-float], double: []}`. Each pass starts from a clean source. A
        later pass overwrites an earlier pass's files. Tests run after the last pass.
      uses: >-
        Other components of the stack that this component depends on. A name from their `provides`,
        such as `mpi`, works too. During the build they are at their final prefixes, on the
        compiler's search paths and on the run paths.
      build-uses: >-
        Like `uses`, but only for the build. The result gets no run path, module dependency or
        package dependency on these components. Such a component gets no packages if the stack lists
        it under `optional` and nothing else uses it.
      may-use: >-
        Like `uses`, but only for the components that the stack has in this build. Each name is also
        a condition.
      needs: >-
        Distro packages for the component's build root, and for the build roots of the components
        that use it. An abstract name, such as `cc`, `cxx`, `fortran`, `python` or `verbs`, works on
        every distro. For Python code that runs on the nodes, write `node-python`. `deb/NAME`,
        `rpm/NAME` and `DISTRO/NAME` name a package directly; other distros skip the item, and a
        portable root refuses it. `nvcc` and `hipcc` bring a GPU compiler. A name such as `cublas`
        brings a library of the GPU SDK.
      build-needs: Like `needs`, but only for the component's own build root.
      runtime-requires: >-
        Distro packages that the component's runtime package depends on. Write the names as in
        `needs`. hpcpkg finds the dependencies on shared libraries by itself.
      devel-requires: Like `runtime-requires`, for the component's development package.
      patches: >-
        Patch files, applied with -p1. A path starts at the folder of the file that names it:
        `[patches/fix.patch]`. A patch at the same path in an earlier `--specs` folder replaces it.
      prepare: >-
        Commands that run in the source before the build: `[[./autogen.sh]]`. They see the build
        root, but no other component.
      keep-files: >-
        hpcpkg removes the results of an earlier build from its copy of a source folder. These globs
        name files to keep as they are: `[tests/data]`.
      part-flags: >-
        More flags for each named part: `{hwloc: [--enable-plugins]}`.
      omit-parts: Parts that are not built.
      beside: >-
        Parts that are built in parallel with the main source, not before it. Each part maps to the
        programs that the main configure looks for: `{prrte: [bin/prterun]}`. Empty files stand in
        for those programs.
      expect: >-
        Globs for files that must be installed under the prefix. A missing file fails the audit.
      expect-in: >-
        Installed files, each with texts that the file must contain. Use this key for a feature that
        has no file of its own: `{lib/libmpi.so: mca_fs_lustre_component}`.
      remove: >-
        Globs for installed files under the prefix that are not shipped. Libtool archives (.la) are
        always removed.
      config-links: >-
        Paths under the prefix, for a program that reads its settings from there. Each path becomes
        a link to the site's file of the same name in `{{sysconfdir}}`. If the build installs a file
        at the path, that file stays.
      build-records: >-
        The audit refuses files that contain a path of the build sandbox. These globs name files in
        which such a path is harmless.
      split: >-
        Chooses the package for each file. These globs come before the default globs in layout.yaml.
        Files in etc/ never go to the devel or doc package.
      split.runtime: Globs for the files of the runtime package.
      split.devel: Globs for the files of the development package.
      split.doc: Globs for the files of the documentation package.
      split.gpu: >-
        Globs for the files of the -gpu package. A file goes there automatically if it is expected
        only with a GPU and needs the GPU's library.
      opens-gpu: >-
        Globs for binaries that load a GPU library with dlopen. They keep the SDK's run path. Such a
        binary counts as using the GPU if it contains the name of a GPU library.
      links-gpu: >-
        Globs for binaries that need the SDK's runtime but are not in the -gpu package. Every node
        then needs that runtime. The binaries must not need a driver library.
      device-code: >-
        Globs for binaries that must each contain kernels for every GPU architecture of the build.
        In a vendor's binary, code that can run on the architecture is enough.
      drop-variables: Variables under the recipe's `module` that the module must not set.
      spack: >-
        The component's name in Spack, then @VERSION, then variants. Each piece is optional. The
        default is the component's own name, and no other entry in the file for Spack then depends
        on the component. The name must be a package that Spack has. A variant replaces an earlier
        variant of the same name, and NAME+=VALUE adds to it. Spack gives other variants their
        defaults. `none` leaves the component out. Changing `spack`, `spack-provides` or `easybuild`
        does not recompile anything.
      spack-provides: >-
        Spack's virtual packages, such as `mpi`, for which Spack must use this component.
      easybuild: >-
        The component's names in EasyBuild. The default is the component's own name. `[none]` leaves
        the component out.
      note: >-
        A message that is printed when the build starts, for example about a feature that is left
        out.
      refuse: >-
        Stops the build with this message. The build stops before any download, unless the condition
        compares a version that is known only after the build root is solved.

  CONDITIONS:
    text: |
      A condition is one or more terms. Join them with "and" or with "or"; "and" binds tighter.
      There are no brackets. A term is a name, a name after "not", or a comparison.

        not cuda
        cuda or rocm
        gcc>=14 and version<=5.0.8
        network!=ucx

      Compare a version with `<`, `<=`, `=`, `!=`, `>=` or `>`. Only as many parts are compared as
      you write, so 1.18.1 matches `<=1.18`. Compare a word with `=` or `!=`. An unknown name is an
      error.

      `needs` and `uses` cannot depend on the version of the compiler or of the SDK. Those versions
      are known only after the build root is solved.

      A recipe's conditions may use these names:
    keys:
      version: The component's version.
      gcc, clang: >-
        True if that compiler compiles the C and C++ code. The version can be compared: `clang>=16`.
        Each compiler file adds such a name.
      gfortran: >-
        True if the Fortran compiler is the distro's gfortran or the gfortran of another GCC, also
        together with Clang. The version can be compared: `gfortran>=10`.
      compiler: >-
        The compiler's name, as a word: `compiler=aocc`.
      fortran: True unless you give `--no-fortran`.
      debuginfo: True with `--debuginfo`.
      gpu: True if the build has any GPU SDK.
      cuda, rocm, dtk: >-
        True if the build has that kind of SDK. The version can be compared: `rocm>=7`. With DTK,
        `rocm` is true too, but has no version.
      network: >-
        The network, as a word: `network=ofi`.
      arch: >-
        The CPU architecture, as a word: `arch=x86_64`.
      mpi: >-
        The MPI that the component is built with, as a word: `mpi=mpich`. Any other name from
        `provides` works in the same way.
      mpi-version: The version of that MPI.
      COMPONENT: >-
        A name from `uses`, `build-uses` or `may-use`. True if the build uses that component. The
        version can be compared: `ucx>=1.18`.
      FEATURE: A name from the recipe's `features`. True if `--with` names the feature.
      native, portable: True if the build root is of that kind.
      checkout: >-
        True for a git checkout: an autotools source without configure, or a folder that has
        .gitmodules.
      prebuilt: True if the chosen version is a vendor's binary.
      lock: The format number of the lock that the build uses. False without a lock.
      glibc, libgcc, pmix, python, rdma-core: >-
        The release that the target distro has: `glibc>=2.28`.

  VALUES:
    text: |
      In a recipe, `flags`, `commands`, `env`, `dependent-env`, `expect`, `prepare` and `module` may
      contain these values. An unknown value is an error. KIND is a kind of GPU, such as `cuda` or
      `rocm`.
    keys:
      "{{name}}, {{version}}, {{flavour}}": The component's name, version and flavour.
      "{{prefix}}": >-
        The folder in which the component is installed on the nodes. In the commands of a part, the
        part's own prefix.
      "{{bundled}}": The prefix of the component's parts.
      "{{sysconfdir}}": >-
        The folder for the site's settings: /etc/hpc/FLAVOUR/COMPONENT.
      "{{sysconfroot}}": The parent folder of `{{sysconfdir}}`.
      "{{uses.NAME}}": The prefix of the component NAME, which this component uses.
      "{{gpu.KIND}}": The SDK's folder during the build. It contains include/ and lib/.
      "{{gpu-runtime.KIND}}": >-
        The SDK's folder on the nodes, such as /opt/rocm-6.4.3 or /usr. Use this value in `module`.
      "{{toolkit.KIND}}": >-
        The folder whose bin/ contains the GPU compiler. For a distro's own compiler, the folder is
        /usr. If the recipe does not need `nvcc` or `hipcc`, the value equals `{{gpu.KIND}}`.
      "{{gpu-arch.KIND}}": >-
        The GPU architectures, as CMake takes them: `80;90-real`.
      "{{gpu-list.KIND}}": >-
        The names of the GPU architectures, separated by commas: `80,90`.
      "{{gpu-flags.KIND}}": >-
        The compiler's flags for the GPU architectures, as one argument with spaces:
        `--offload-arch=gfx908 --offload-arch=gfx90a`.

  Values during the build:
    text: |
      These values exist only during the build, so `module` cannot use them.
    keys:
      "{{cc}}, {{cxx}}, {{fc}}": The C, C++ and Fortran compilers, as in $CC, $CXX and $FC.
      "{{source}}": The top folder of the source.
      "{{stage}}": The folder to install into, like DESTDIR.
      "{{jobs}}": >-
        The number of parallel jobs that a command may run. make does not need this value, because
        make shares the jobs of `-j` by itself. Not available in `prepare`.
      "{{timestamp}}": The value of SOURCE_DATE_EPOCH.

  STACKS:
    text: |
      A stack, `DIR/stacks/NAME.yaml`, chooses components and their versions.

        name: mine
        version: "2026.12"
        extends: mpi
        components:
          ucx: "1.20.0"
          openmpi: {version: "5.0.9", flags: [--with-sge]}
    keys:
      name: The name of the stack and of its package.
      version: The version of the stack's package.
      summary: A short description, for the stack's package.
      extends: >-
        Another stack, by name or by path. Its components come first. A stack that extends its own
        name builds on the file that it hides.
      variant: >-
        A tag that is added to the flavour. Two stacks with the same version and flavour of a
        component use the same package names. Give one stack a variant if their flags or their UCX
        differ.
      components: >-
        The components to build. With a fragment here, one more flag needs no copy of the recipe.
      components.*.version: The component's version.
      components.*.prefix: A fixed folder in which the component is installed, such as /opt/mpi.
      components.*.variant: >-
        A tag that is added to the flavour of this component, and of the components that are built
        on it.
      components.*.only: >-
        A condition, such as `gpu and network=ofi`. If it is false, the component is built only when
        another component uses it. The condition may name `gpu`, a kind of GPU, `arch`, `fortran`,
        `network`, `mpi`, and `sdk-has-EXTRA` such as `sdk-has-rccl`. It cannot compare their
        versions. It can compare the releases of the distro's libraries, as in `python>=3.8`; a note
        then says what is left out.
      components.*.when: >-
        Chooses another version by the GPU SDK: `{rocm>=7: "1.20.1"}`. The conditions may name only
        GPU SDKs. If several are true, the last one wins. `--set` and `--lock` override the rule. A
        stack that extends this stack and lists the component again does not inherit the rule. With
        `--source ARCHIVE` or `--sha256`, the stack's version with that checksum is taken. With
        `--source FOLDER`, the plain `version` is taken.
      components.*.when.*.version: The version to build if the condition is true.
      optional: Components that are built only when another component uses them.

  SITES:
    text: |
      A site, `DIR/sites/NAME.yaml`, contains the defaults of one cluster.

        name: ours
        extends: [restricted, slurm]
        detect: {host: "login*"}
        settings: {network: ofi}
        components:
          openmpi: {flags: [--with-sge]}
    keys:
      name: The name for `--site`.
      summary: A short description, for `hpcpkg list sites`.
      retired: >-
        Marks the cluster as retired, and says what happened to it. hpcpkg prints the text when the
        site is used.
      extends: >-
        Other sites. This site inherits their settings, components, launcher and environment. A
        later site in the list wins. Repositories, packages, mounts and `compilers` add up. A later
        `compiler` replaces an earlier one completely. A site that extends its own name builds on
        the file that it hides.
      detect: How hpcpkg recognises a host of this site. One match is enough.
      detect.host: A glob for the host name.
      detect.domain: >-
        A glob for the DNS domain. The domain comes from the host name, /etc/hosts or
        /etc/resolv.conf.
      detect.variables: >-
        Environment variables, each with a glob for its value: `{CLUSTER: ours}`.
      settings: >-
        Default options, as in CONFIG FILES. Any option is allowed except specs, json, dry-run,
        quiet and verbose. The user's own settings win. A path may start with a variable, as in
        `scratch: $LOCAL_SCRATCH`. If the variable is not set, the setting is ignored.
      distros: Keys for some distros only. Each name is a glob for distro names, such as "debian*".
      distros.*.settings: >-
        Default options for those distros. They win over the site's other `settings`.
      components: Additions to the build of each named component.
      launcher: >-
        How `--submit` starts jobs. Each command is a list of arguments. A command that contains
        `{{account}}` or `{{group}}` makes `--account` or `--group` required. To keep the option
        optional, write `{{#account}}--account={{.}}{{/account}}`.
      launcher.scheduler: >-
        `slurm`, `lsf`, `none`, or your own; see SCHEDULERS.
      launcher.run: >-
        The command that runs a program on one node and waits for it: `[srun, -N, "1", -A,
        "{{account}}"]`.
      launcher.batch: >-
        The command that queues a job script from its standard input: `[sbatch, -N, "1"]`.
      launcher.ranks: >-
        The command that starts MPI ranks for `verify --submit`: `[srun, --mpi=pmix, -n,
        "{{ranks}}"]`.
      suggest-when-unreachable: >-
        True makes hpcpkg suggest this site when a download server cannot be reached.
      caveat: A warning that is printed with that suggestion.

  Site environment:
    text: |
      A build sees only its build root. These keys add the site's own software. They go at the top
      of a site, or under an entry of `distros`. They are part of the cache keys and of the report.
      They do not change package names, so set a `variant` too.

        mounts: [/opt/AMD/aocc-4.2, /opt/xpmem]
        packages: [lustre-client-devel]
        repos:
          ofed:
            url: https://mirror.example.org/ofed/el9
            keys: [./ofed.asc]
            priority: 10
    keys:
      repos: >-
        More repositories, for native build roots and for verify. A URL may contain `{{arch}}`. The
        distro's repositories have the priority 99. The nodes need these repositories too. A lock or
        a bundle must have been made with the same site.
      packages: More distro packages for the build root.
      mounts: >-
        Folders that the nodes have and that no package installs. Builds and verify see them
        read-only. A mount's include, lib64, lib and pkgconfig folders are added to the compiler's
        search paths, and its library folders to the run paths. The audit accepts libraries in a
        mount. The cache keys use the names, sizes and times of the files, not their contents. A
        bundle names the mounts but does not contain them.
      mounts[].path: >-
        The folder on the nodes. It must not hide a system folder or a component's prefix.
      mounts[].from: The folder on the build host, if it differs from `path`.
      compiler: The site's default compiler, in place of the distro's GCC.
      compiler.name: The compiler's name, for the report and for conditions.
      compilers: >-
        More compilers, for `--compiler`. In conditions, the compiler's name is the entry's name
        without a final version: `gcc14` is `gcc`. A site's compiler wins over a distro's compiler
        of the same name. But plain `gcc` means the distro's GCC, unless the site's `compiler` has
        that name.

  Site compilers:
    text: |
      These keys go under a site's `compiler`, or under an entry of `compilers`.

        compilers:
          aocc:
            version: "5.0"
            cc: /opt/aocc/bin/clang
            cxx: /opt/aocc/bin/clang++
            fc: none
    keys:
      version: >-
        The compiler's version. It is required under `compilers` and for a compiler named gcc,
        unless the first of `packages` gives the version.
      cc: The C compiler, in the build root or in a mount.
      cxx: The C++ compiler, in the build root or in a mount.
      fc: >-
        The Fortran compiler, in the build root or in a mount. The default is the build root's
        gfortran. With `none`, a recipe that needs Fortran is refused.
      packages: >-
        The distro packages that contain the compiler. The stack's development packages depend on
        them.
      module: >-
        A module that each of the stack's modules loads first. Verify uses an empty module in its
        place.

  CHECKS:
    text: |
      `DIR/checks/COMPONENT.yaml` lists the checks that `hpcpkg verify` runs for a component. The
      checks run with the component's module loaded.

        checks:
          solver:
            commands:
              - [mpicc, -o, solver, "{{sources}}/solver.c"]
              - ["{{launcher}}", -n, "4", ./solver]
            prints: ["^converged"]

      In a command, `{{sources}}` is the folder of the check file, and `{{prefix}}` is the
      component's prefix. `{{prefixes.NAME}}` is the prefix of any component of the build.
      `{{prefixes.mpi}}` is the prefix of the MPI that the component is built with. `{{launcher}}`
      is the `launcher` from the MPI's check file, followed by the round's `--launcher-args`.
    keys:
      checks: The checks, by name.
      checks.*.commands: >-
        The commands. They run one after another in an empty folder. Any exit status but 0 fails the
        check. The exception is 77, which skips the check; print the reason after "skipped: ".
      checks.*.prints: Regular expressions that the output of the last command must match.
      checks.*.quiet: True fails the check if a command writes to standard error.
      checks.*.when: >-
        A condition, such as `openmpi and network=ofi`. It may name `network`, `gpu`, the compilers
        and the components of the build. `links-gpu` is true if the component needs the SDK's
        runtime. If the condition is false, the check is not run and not listed.
      checks.*.runtime: True runs the check in the root that has only the -runtime package.
      checks.*.fortran: True if the check needs the Fortran bindings.
      checks.*.gpu: >-
        The kind of GPU SDK that the check needs. The check gets the SDK's headers on CPATH and its
        libraries on LIBRARY_PATH.
      checks.*.device: True if the check also needs a real GPU of that kind.
      checks.*.ranks: >-
        Runs the last command as a scheduler job with this many ranks. The check runs only with
        `--submit`. The program should test that it got all the ranks. Cannot be combined with
        `quiet` or `gpu`.
      launcher: >-
        In an MPI's check file: the command that `{{launcher}}` stands for, in the checks of all
        components.
      rank-env: >-
        Environment variables for every rank that a scheduler starts, such as UCX_NET_DEVICES.
      for-shipped-recipe: >-
        True skips the checks if your own recipe replaces the shipped recipe. To run them anyway,
        copy the check file and its programs to your `--specs` folder, and remove this key.

  DISTROS:
    text: |
      `DIR/deps/NAME.yaml` describes a target distro. `DIR/deps/families/NAME.yaml` contains keys
      that several distros share. A required key may be inherited.

        name: oracle9
        extends: el9
        summary: Oracle Linux 9
        os-id: ol
        repos:
          baseos:
            url: "https://mirror.example.org/OL9/baseos/{{arch}}"
            keys: [./oracle.asc]
    keys:
      name: The name for `--distro`. It must match the file name.
      summary: A short description.
      aliases: Other names that `--distro` accepts.
      +extends: >-
        A family or a distro to inherit from, or a list of them. A later item wins. Maps are merged
        key by key, and `key: ~` removes a key. Any other value replaces the inherited value. A
        distro does not pass on `name`, `tried`, `with-minor`, `aliases`, `os-id`, `os-name` and
        `derivatives`. A file that extends its own name changes the file that it hides, and keeps
        that file's `aliases`, `os-id`, `os-name` and `derivatives`.
      tried: >-
        How far the distro has been tested. `native`: built and run on its own packages. `glibc`:
        built and run in a portable root. `names`: the package names were checked against real data.
        `data`, the default: written from documentation only.
      os-id: >-
        For detection: the value of ID in /etc/os-release.
      os-version: >-
        For detection: the start of VERSION_ID in /etc/os-release.
      os-name: >-
        For detection: a glob for NAME in /etc/os-release.
      derivatives: >-
        Other systems that are detected as this distro. Each item tests variables of
        /etc/os-release. All tests in an item must match.
      format: The package format.
      dist: The suffix of a package's release, such as `el9`.
      compression: The compression of the packages.
      installer: The command that installs packages on a node.
      platform: >-
        The name by which GPU vendors' repositories, module streams and compiler files know the
        distro, such as `el9` or `ubuntu24.04`.
      gcc: The version of the distro's own GCC.
      rpm: The oldest rpm that a build host may have.
      bootstrap-rpm: >-
        True if build roots are installed by the distro's own rpm from `base`, not by the host's
        rpm.
      signing-keys: >-
        The kinds of signing key that the package manager can check, besides a primary RSA key.
      no-large-files: True if the package manager cannot install a file of 4 GiB or more.
      architectures: >-
        The supported architectures. Each maps the kernel's name to the name in packages: `{x86_64:
        amd64}`.
      values: >-
        Your own `{{NAME}}` values for this file. `{{arch}}` and `{{gcc}}` are built in. With a
        minor release, so is `{{minor}}`.
      +per-architecture: For each architecture, keys that replace the keys of this file.
      +minors: >-
        The minor releases that `--distro` accepts. Each has keys that replace the keys of this
        file.
      +with-minor: >-
        Keys that replace the keys of this file for every minor release. Without `with-minor`, all
        minor releases are refused, because the repository URLs would not match the release.
      minor-mark: The text before the minor release in a name, as in rocky9.4 or sles15sp5.
      code-names: >-
        Words in VERSION in /etc/os-release, each with the minor release that the word means:
        `{Lance: "3"}`.
      repos: The distro's repositories.
      disabled-repos: >-
        Repositories that are switched off on a new node, such as CRB. The install commands that
        hpcpkg prints switch them on when a package needs them.
      disabled-repos.*.repos: >-
        The matching names under `repos`. hpcpkg reads these repositories only if the others lack a
        package.
      disabled-repos.*.packages: >-
        Globs for the packages that are in the repository, or that depend on a package in it. A GPU
        SDK's package is also matched as NAME-RELEASE.
      disabled-repos.*.option: The installer's option that switches the repository on.
      disabled-repos.*.commands: Commands that switch the repository on. Write them without sudo.
      mirrors: >-
        More names for `--mirror`. Each name maps to the start of the URLs that the mirror replaces.
      skip-releases: Globs for RPM releases. Packages with such a release are never chosen.
      base: The packages of every native build root.
      node: >-
        The packages that verify's roots have besides `base`: apt or dnf5, and a module tool.
      packages: Maps each abstract name in a recipe's `needs` to the distro's packages.
      interpreters: >-
        The dependencies of scripts. Each name is an interpreter in /usr/bin, or a full path. Each
        value is written as in `needs`: `{julia: deb/julia}`.
      unconfirmed: >-
        Globs for package names that were not checked against real data, under the names `distro`,
        `rocm` and `cuda`.
      shell-folders: For each shell, the folder whose scripts the shell reads when it starts.
      library-folders: The folders that the dynamic loader searches by default.
      sdks: The distro's own GPU SDK packages, by kind of GPU.
      libraries: >-
        The releases of `glibc`, `libgcc`, `rdma-core`, `numactl`, `zlib` and `pmix` on the nodes.
        `python` is the minor version of the nodes' python3, such as "3.9".
      portable: >-
        The versions of `glibc`, `gcc` and `rdma-core` in a portable root. By default they are
        derived from `gcc`, and from `libraries` through `portable-steps`.
      portable-steps: >-
        For each library, maps a distro's release to the version in a portable root: `{rdma-core:
        {"0": "28.9", "39": "53"}}`. The newest step that is not newer than the release in
        `libraries` is used.
      abi: >-
        For a portable root: the shared libraries that the nodes have, by soname.
      abi.*.package: The distro package that contains the library.
      abi.*.versions: >-
        The newest symbol version of each series in the library. By default they are derived from
        `libraries` through `symbol-versions`.
      symbol-versions: >-
        For each library and soname, maps a release to its newest symbol versions: `{glibc:
        {libmvec.so.1: {"2.22": [GLIBC_*]}}}`. A * stands for the release in `libraries`.

  REPOSITORIES:
    text: |
      These keys describe one rpm or apt repository, under `repos` in a distro, a site or an SDK.

      The last four keys are for a repository that needs a login. Each names a file on the build
      host. If a glob matches several files, the newest file is used. hpcpkg reads the files only
      when needed. It sends the login only to the scheme, host and port of `url`: never to a mirror,
      and never after a redirect to another server. For a Satellite or RMT server, make that server
      the `url` in your own distro file. Put a mirror's password in ~/.netrc or in the mirror's URL.
      No password is written to a message, a log, a lock or the cache.
    keys:
      url: The top folder of the repository.
      metalink: >-
        For rpm: the address of a metalink. Its mirrors are tried before `url`.
      mirrorlist: >-
        For rpm: the address of a list of mirrors. The mirrors are tried before `url`.
      suite: >-
        For apt: the suite, such as `noble`. Each pocket, such as noble-updates, is a separate
        repository with the same `url`.
      components: >-
        For apt: the components, such as `[main, universe]`.
      flat: >-
        For apt: true if the index is in the top folder, as in NVIDIA's repositories.
      priority: >-
        If several repositories have a package, the lowest number wins, whatever the package's
        version. The default is 99.
      keys: >-
        The files with the signing keys, armoured or binary. A file may contain several keys. A
        plain name is a file in deps/keys/. A name with a slash is a path, which starts at the file
        that names it.
      key-url: The address of a signing key to download.
      key-fingerprint: The fingerprint of the key at `key-url`. No other key is accepted.
      allow-unsigned-metadata: >-
        For rpm: true if repomd.xml may be unsigned. The packages must still be signed.
      allow-sha1-signatures: >-
        For rpm: true if the packages may be signed with SHA-1, even on a host whose rpm refuses
        SHA-1.
      allow-unsigned: >-
        True turns off all signature checks, so no key is needed. `--allow-unsigned REPO` does the
        same.
      client-certificate: The TLS client certificate, such as a RHEL entitlement.
      client-key: The private key of the client certificate. X.pem is paired with X-key.pem.
      ca-certificate: >-
        The certificate that signed the server's certificate. It replaces the host's certificate
        authorities.
      credentials: >-
        A file with the lines username=NAME and password=PASSWORD, like zypper's SCCcredentials.

  BUILD SYSTEMS:
    text: |
      `DIR/deps/build-systems/NAME.yaml` says how to build one kind of source. A recipe chooses it
      with `system: NAME`.

        build-needs: [deb/scons, rpm/python3-scons]
        commands:
          build: [[scons, "-j{{jobs}}", "CC={{cc}}", "{{flags}}"]]
          install: [[scons, install, "PREFIX={{stage}}{{prefix}}"]]

      `commands` and `env` may contain these VALUES: `name`, `version`, `flavour`, `prefix`,
      `sysconfdir`, `source`, `stage`, `jobs`, `timestamp`, `cc`, `cxx` and `fc`.
    keys:
      commands: >-
        The commands of each phase. The argument `"{{flags}}"` stands for all the recipe's flags.
      env: Environment variables for the commands, as in FRAGMENTS.
      needs: Added to the `needs` of each recipe that uses this build system.
      build-needs: Added to the `build-needs` of each such recipe.
      runtime-requires: Added to the `runtime-requires` of each such recipe.
      unknown-flags: >-
        A shell script that finds flags which the build does not know. It runs after the configure
        commands. It gets the flags as arguments and the log on standard input. It must print each
        unknown flag.
      check-flags-like: Other build systems whose `unknown-flags` scripts run too.
      clean: >-
        Commands that remove an earlier build from the copy of a source folder. A failure of these
        commands is ignored.
      search-paths: >-
        Environment variables, each with folders under the prefix. The component's module prepends
        the folders.
      module-variables: >-
        True gives the build the variables that the modules of its dependencies set, such as MPICC.
      gpu-arch-flag: >-
        A flag that passes `--gpu-arch` to the build. `{{variable}}` is the GPU's CMake variable,
        and `{{architectures}}` is the list.
      prebuilt: >-
        True treats the files as a vendor's binaries. They get run paths, and are not stripped.
      bootstrap: True generates a missing configure script, as in a git checkout.
      tunable: >-
        True if the build uses automake and libtool. hpcpkg then applies its shortcuts for those
        tools.
      remember: >-
        Globs for the results of configure that later builds reuse, such as `ac_cv_sizeof_int`. List
        only results that depend on nothing but the build root and the compiler.
      cflags-as-flags: >-
        True also passes `--cflags` as the flag CFLAGS=..., and likewise for C++ and Fortran.

  COMPILERS:
    text: |
      `DIR/deps/compilers/NAME.yaml` describes a compiler that comes in distro packages. To add a
      version of GCC or Clang, copy the shipped file and edit the copy. Under `platforms` and
      `portable`, `{{version}}` is the chosen major version.

        name: vendorcc
        summary: Our vendor's compilers
        platforms:
          el*:
            versions: ["4", "5"]
            repo: vendor
            cc: /opt/vendorcc-{{version}}/bin/cc
            cxx: /opt/vendorcc-{{version}}/bin/c++
            packages: {cc: ["vendorcc-{{version}}"]}
    keys:
      name: The name for `--compiler` and for conditions. It must match the file name.
      summary: A short description.
      platforms: >-
        The compiler on each platform. Each name is a glob for a distro's `platform`, such as `el9`,
        `sle15` or `debian12`. The first match is used.
      platforms.*.versions: >-
        The major versions that the platform has. Leave out `versions` and `default` if there is
        only one.
      platforms.*.default: >-
        The version that `--compiler NAME` chooses. The default is the last of `versions`.
      platforms.*.cc: The path of the C compiler on the nodes.
      platforms.*.cxx: The path of the C++ compiler on the nodes.
      platforms.*.fc: >-
        The path of the Fortran compiler on the nodes. The default is the distro's gfortran. `none`
        means no Fortran.
      platforms.*.packages: >-
        The packages that are added to the needs `cc`, `cxx` and `fortran`. The first package of
        `cc` gives the compiler's version.
      platforms.*.build-packages: More packages, for the build root only.
      platforms.*.repo: >-
        The name of the repository that has the packages. A site must add a repository of that name.
      system: >-
        Only in gcc.yaml: the programs of the distro's own GCC.
      system.cc: The C compiler.
      system.cxx: The C++ compiler.
      system.fc: The Fortran compiler.
      portable: How a portable root gets the compiler from conda-forge.
      portable.default: The version to use if the distro's version is not known.
      portable.gcc: The version of the root's GCC, if it differs from the usual version.
      portable.packages: The conda-forge packages that are added to each need.
      portable.replace: >-
        Needs, each with conda-forge packages that replace the usual packages: `{modules: [lmod]}`.
      portable.cc: >-
        The command that runs as the C compiler: `[clang, --sysroot=/]`.
      portable.cxx: The command that runs as the C++ compiler.
      portable.fc: The command that runs as the Fortran compiler.

  Compiler names in Spack and EasyBuild:
    text: |
      These keys go at the top of a compiler file, or under a site's compiler.
    keys:
      spack: >-
        The compiler's name and variants in Spack, such as `aocc`. Spack prefers a site's compiler
        only if the compiler has this key, or is a GCC or a Clang.
      spack-fortran: >-
        The variants that tell Spack that the compiler compiles Fortran, such as `+flang`. They are
        added only if the build uses the compiler's own Fortran.
      easybuild: The compiler's names in EasyBuild.

  GPUS:
    text: |
      `DIR/deps/gpus/NAME.yaml` describes one kind of GPU SDK, and its vendor's repositories. A
      distro's own SDK packages go under `sdks` in the distro's file.
    keys:
      name: The name for `--gpu` and for conditions.
      summary: The name in messages, such as CUDA.
      stands-in-for: Another kind whose conditions are true for this kind too. DTK has `rocm` here.
      libraries: >-
        Globs for the sonames of the SDK's libraries. Only -gpu packages may need these libraries.
      drivers: >-
        Globs for those `libraries` that come with the driver. They never become a package
        dependency.
      expect: Files that the SDK must have, under include/ and lib/.
      links: >-
        More names for the SDK's include and lib folders: `{lib64: lib}`.
      extras: >-
        Optional libraries of the SDK, such as `cublas`. A recipe gets an extra if it lists the
        extra under `needs`. A recipe with the extra's name and the single version `sdk` gets the
        extra too. So do the components that use those recipes.
      extras.*.libraries: Globs for the sonames of the extra's libraries.
      extras.*.expect: Files that the SDK must have to provide the extra.
      extras.*.needs: Other extras that come with this extra.
      include-folders: >-
        The folders with headers in an installed SDK. The folders are merged, and the first wins.
      library-folders: >-
        The folders with libraries in an installed SDK. The folders are merged, and the first wins.
      version-files: >-
        How to read an installed SDK's version. Each file maps to one regular expression for each
        part of the version. If no file matches, the version comes from a folder named NAME-VERSION.
      runtime: The SDK's usual folder on a node, such as `/usr/local/cuda-{{major}}.{{minor}}`.
      installed: >-
        Where `--gpu auto` looks for an installed SDK. Each item is a folder or a $VARIABLE.
      compiler: >-
        The SDK's compiler, such as `nvcc`. `--gpu auto` also finds the SDK through this program on
        PATH.
      device: A device file that shows `--gpu auto` that the host has such a GPU.
      devices: Globs for the device files that verify passes to its checks.
      variables: >-
        Environment variables for the builds of applications. `{{home}}` is the SDK's folder, and
        `{{cxx}}` is the C++ compiler. Text between `{{#has-compiler}}` and `{{/has-compiler}}` is
        used only if the recipe needs the GPU compiler.
      spack: The Spack packages that the SDK provides.
      spack.*.folder: The package's prefix, relative to the SDK's folder.
      spack.*.c: >-
        If the package is a compiler: its C compiler, relative to the package's prefix.
      spack.*.cxx: >-
        If the package is a compiler: its C++ compiler, relative to the package's prefix.
      architectures: The GPU architectures that `--gpu-arch` accepts.
      architectures.variable: The CMake variable that takes the architectures.
      architectures.word: >-
        A regular expression for one item of `--gpu-arch`. The first group is the architecture's
        name. The second group is a suffix, such as -real.
      architectures.flag: >-
        The compiler's flags for one architecture. The text may contain `{{name}}`, and the sections
        `{{#real}}` and `{{#virtual}}`.
      architectures.known: The known architectures, by name.
      architectures.known.*.since: The first SDK release that supports the architecture.
      architectures.known.*.before: The first SDK release that no longer supports the architecture.
      architectures.defaults: >-
        The architectures to use without `--gpu-arch`. Each name is a condition on the SDK's
        `version`. The first true condition wins.
      default: The SDK release that is downloaded by default.
      releases: >-
        The vendor's releases, oldest first. 6.4 stands for every 6.4.x. A release that lies between
        two items is refused.
      values: >-
        Your own `{{NAME}}` values for `runtime` and `offers.*.sdk`. Each name is a condition on the
        SDK's `version`, with a map of values. If several conditions are true, the later one wins.
      mirrors: >-
        More names for `--mirror`. Each name maps to the start of the URLs that the mirror replaces.
      offers: The vendor's repositories. You choose the names.
      offers.*.when: A condition on the SDK's `version`, for the releases that the repository has.
      offers.*.architectures: >-
        The CPU architectures. Each maps the kernel's name to the vendor's name: `{aarch64: sbsa}`.
      offers.*.platforms: The supported distros, by their `platform`.
      offers.*.platforms.*.values: More `{{NAME}}` values for `sdk` on this platform.
      offers.*.platforms.*.default: The default SDK release on this platform.
      offers.*.platforms.*.when: >-
        A further condition on `version`, if this platform has fewer releases.
      offers.*.sdk: >-
        The repositories and packages, with the keys in SDK PACKAGES. For the release 6.4.0,
        `{{major}}` is 6, `{{minor}}` is 4, `{{full}}` is 6.4.0, `{{short}}` is 6.4 and `{{number}}`
        is 60400. `{{vendor-arch}}` is the vendor's name for the CPU architecture. The `values` of
        the kind and of the platform work too. A package name or a suffix that becomes empty is left
        out.

  SDK PACKAGES:
    text: |
      These keys say which packages make up a GPU SDK. They go under an entry of `sdks` in a distro,
      or under `offers.*.sdk` in a GPU file.
    keys:
      repos: The repositories that have the packages. The default is the distro's repositories.
      packages: >-
        The packages with the SDK's headers and libraries. hpcpkg unpacks them, and does not install
        them.
      version-from: The item of `packages` whose version is the SDK's version.
      include: The folder in which the packages put the headers.
      lib: The folder in which the packages put the libraries.
      runtime: >-
        The SDK's folder on a node. Leave the key out if the dynamic loader finds the libraries by
        default.
      compiler-packages: >-
        The packages of the GPU compiler. Only recipes that need the compiler get them.
      toolkit: The folder whose bin/ contains the compiler from `compiler-packages`.
      compiler-needs: >-
        More `needs` for the native build root of a recipe that needs the GPU compiler. Without
        `toolkit`, these needs install the compiler itself, in /usr.
      extras: The packages of each of the GPU's `extras`.
      extras.*.packages: The packages for running programs.
      extras.*.devel: The packages for compiling.
      extras.*.since: The first SDK release that has these packages.
      of-release: >-
        Globs for NAME-VERSION that match the vendor's packages of this SDK release. These packages
        win over the vendor's other releases.
      pinned: >-
        The items of `packages` whose files leave the `runtime` folder when the package is upgraded.
        A -gpu package depends on all of them. With this key, every dependency on an SDK package is
        for its exact version.
      side-by-side: >-
        Suffixes for the names in `pinned`. A name with a suffix is the vendor's copy of the package
        that an upgrade leaves in place, such as hip-runtime-amd6.4.3. Such a copy satisfies the
        dependency too.

  SCHEDULERS:
    text: |
      `DIR/deps/schedulers/NAME.yaml` says how to name, chain, query and cancel the jobs of a batch
      system. The commands that start jobs are in a site's `launcher`.
    keys:
      name: The name for a site's `launcher.scheduler`.
      allocation: Environment variables that are set inside a job.
      scratch: Environment variables that name a job's scratch folder on the node.
      joins-command: True if the scheduler joins a command's arguments and passes them to a shell.
      job-flags: >-
        Flags for every submitted job. `{{name}}` is the job's name, and `{{log}}` is its log file.
      after-flags: Flags that make a job wait for other jobs. `{{jobs}}` is the list of those jobs.
      after-each: How one job is written in `{{jobs}}`. `{{job}}` is the job's ID.
      after-between: >-
        The separator between the jobs in `{{jobs}}`. It is a list with one item, so that spaces are
        kept.
      job-id: A regular expression that finds the job's ID in the output of the submit command.
      job-cluster: A regular expression that finds the job's cluster in the same output.
      cluster-flags: Flags that send a command to the cluster `{{cluster}}`.
      cluster-variables: >-
        Globs for the user's environment variables that choose a cluster. Only the submit command
        gets them.
      query: A command that prints one line "ID STATE" for each job of `{{user}}`.
      no-jobs: A regular expression for the error that `query` prints when there are no jobs.
      queued: >-
        The states of a waiting job. A state that is in neither `queued` nor `ended` counts as
        running.
      ending: The states of a job that still runs but no longer builds.
      ended: The states of a job that has ended.
      cancel: The command that cancels jobs.
      ignored-variables: >-
        Globs for the user's environment variables that the scheduler's commands do not get.
      build-ignores: More such globs, for a build through the launcher's `run`.
      build-env: Environment variables to set for a build through the launcher's `run`.
      whole-node: >-
        A program, and the arguments with which it takes a whole node: `[srun, --exclusive]`.
      one-task: >-
        Options that are removed from a launcher which matches `whole-node`, so that the build gets
        all CPUs. A space separates two arguments: `[-n 1, --ntasks=1]`.
      task-number: The variable that contains a task's number. Only task 0 builds.
      step-flags: More flags for the launcher's `ranks`, when verify already runs inside a job.
      rank-variables: >-
        Globs for the node's environment variables that an MPI rank keeps in verify's root.
      rank-folders: >-
        The node's folders that an MPI rank sees in verify's root. Each item is a path or a
        $VARIABLE.

  COMMON DATA:
    text: |
      The files in deps/common/ apply to all builds. A file in `DIR/deps/common/` replaces the
      shipped file of the same name.

  layout.yaml:
    text: |
      Defaults and rules for every recipe.
    keys:
      split: The default globs that choose the package for each file.
      license-files: The default for a recipe's `license-files`.
      system-needs: >-
        The `needs` of every build, under `every`, and the needs of verify's roots, under names that
        start with `verify`.
      compiler-names: >-
        For `cc`, `cxx` and `fc`: the names on a build's PATH that run the chosen compiler.
      cpu-flags: >-
        How `--cpu-target` reaches the compiler. Each glob for ARCHITECTURE/CPU maps to the start of
        a flag, such as -march=. The first match wins.
      module-paths: >-
        Environment variables, each with globs for the folders that a module prepends. A build gets
        the same folders of the components that it uses. The entry LD_LIBRARY_PATH also gives the
        run paths.
      fortran-modules: Globs for the folders in which a build looks for Fortran .mod files.
      networks: The names that `--network` accepts. The first name is the default.
      architectures: The words that the condition `arch` accepts.
      library-facts: The distro's `libraries` that conditions may compare.
      consumer-files: Globs for files that tell other builds where things are, such as *.pc.
      run-time-files: >-
        Globs for other text files that programs read, such as *.conf. They must not contain a path
        of the build sandbox.
      build-records: >-
        Globs for files that only record how the software was built. They may contain a path of the
        build sandbox.
      data-folders: >-
        Globs for folder names, such as examples. A script in such a folder adds no dependency on
        its interpreter.
      system-folders: Folders that no package owns.
      versions-from: >-
        Rules that find the version of a bundled tree that has no `version-from`. The first rule
        that finds a version wins.
      leftovers: How to recognise the results of an earlier build in a source folder.
      leftovers.names: Globs for the names of files and folders to remove from the copy.
      leftovers.configured: >-
        File names that mark a build folder, such as CMakeCache.txt. The whole folder is removed
        from the copy.
      leftovers.projects: >-
        File names that mark a source folder, such as CMakeLists.txt. Such a folder never counts as
        a build folder.
      leftovers.sources: The suffixes of source files, such as .c.
      leftovers.startup-files: >-
        Globs for source names that every program contains, such as crtstuff.c. They do not show
        that a program was compiled from this folder.

  portable.yaml:
    text: |
      The conda-forge packages of a portable root.
    keys:
      base: The packages of every portable root.
      base.tools: Packages that are installed whole, and run in the root.
      base.libraries: Packages of which the root gets only the `files`.
      base.files: The files to take from `libraries`.
      base.same-release: >-
        Names from the distro's `libraries` whose release the root must match. Each name maps to the
        releases that conda-forge has.
      base.writes-fortran-modules: True for the Fortran compiler.
      packages: The packages that each abstract name in `needs` adds.
      compiler: The package whose version is the root's GCC version.
      libc: The package whose version is the root's glibc version.
      subdirs: >-
        Maps each architecture to conda-forge's name for it: `{x86_64: linux-64}`.
      runtime-libraries: The sonames of the compilers' own libraries, such as libgomp.so.1.
      library-folders: The folders that the root's dynamic loader searches by default.
      fortran-module-formats: The GCC versions that introduced a new format of Fortran .mod files.

  clients.yaml:
    text: |
      The commands that hpcpkg prints for the users of a published repository.
    keys:
      clients: The package managers, such as dnf and apt.
      clients.*.default-for: >-
        The package format, rpm or deb, for which this package manager is the default.
      clients.*.file: The name of the repository file for a node. The template has the same name.
      clients.*.set-up: The commands that add the repository to a node.
      clients.*.install: The command that installs a stack.
      clients.*.roll-back: The command that goes back to an earlier release.
      clients.*.files-option: >-
        The option that the package manager needs to install a build's unsigned files.

  guesses.yaml:
    text: |
      The rules by which `hpcpkg new` writes a recipe for a source.
    keys:
      systems: Rules that choose the build system. The first rule that matches wins.
      systems[].files: >-
        Globs for file names. A glob that starts with a slash is a path from the top of the source.
        The rule matches if the source has such a file.
      systems[].text: A regular expression that the file must also contain.
      systems[].system: The build system to write in the recipe.
      systems[].license: The licence to write in the recipe.
      systems[].prepare: One command to write under `prepare`.
      systems[].needs: Names to add to `needs`.
      systems[].uses: Names to add to `uses`.
      systems[].when: A condition under which the rule's `needs` are written.
      licenses: Rules that choose the licence. The first rule that matches wins.
      additions: Rules that add `needs` and `uses`. Every rule that matches applies.

  licenses.yaml:
    text: |
      The known SPDX identifiers. In the SBOM, any other licence becomes a LicenseRef.
    keys:
      licenses: The identifiers of licences.
      exceptions: The identifiers of licence exceptions.

  containers.yaml:
    text: |
      How hpcpkg detects that it runs in a container. In a container, `--submit` builds locally.
    keys:
      variables: Environment variables that are set in a container.
      files: >-
        Files that exist in a container. They count only if the site's launcher is not installed.

  LOCKS:
    text: |
      hpcpkg writes `lock.yaml` in each result folder, and `--lock` reads it. A lock records the
      build's options, and the version and checksum of each source, SDK package and root package. A
      lock names repositories but not their addresses, so it works with any mirror.
    keys:
      format: >-
        The number of the file format, now 2. A lock of format 1 still works. hpcpkg refuses a
        higher number than it knows, with exit status 1.
      distro: The target distro.
      arch: The CPU architecture.
      stack: The stack's name.
      part: The components that were named on the command line. Absent for a whole stack.
      site: The site's name.
      flavour: The build's flavour, such as `rocm6`.
      prefix: The value of `--prefix`.
      variant: The value of `--variant`.
      network: The value of `--network`.
      mpi: The value of `--mpi`, unless it is the stack's own MPI.
      compiler-name: The value of `--compiler`, unless it is the default.
      compiler: The C compiler, unless it is the distro's GCC.
      compiler-flags: The values of `--cflags`, `--cxxflags` and `--fcflags`.
      cpu-target: The value of `--cpu-target`.
      gpu-arch: The value of `--gpu-arch`.
      with: The features from `--with`.
      module-env: The variables from `--module-env`.
      no-fortran: True for a build with `--no-fortran`.
      debuginfo: True for a build with `--debuginfo`.
      releases: The release numbers other than 1, as `--release` takes them.
      source-date-epoch: The time stamp of the files in the first release.
      mounts: The site's mounts.
      sources: The source of each component.
      sources.*.version: The component's version.
      sources.*.url: The address of the archive.
      sources.*.sha256: The checksum of the archive.
      sources.*.more-archives: The further archives from the recipe.
      sources.*.folder-hash: The hash of a source folder, in place of `url` and `sha256`.
      sources.*.variant: The tag from `--variant COMPONENT=TAG`.
      sources.*.follows-sdk: >-
        Only in a bundle. True if the version of an installed SDK may still choose another version
        of the component.
      sdks: The GPU SDKs, by kind.
      sdks.*.version: The version that the SDK had.
      sdks.*.release: The release that was asked for.
      sdks.*.from: Where the SDK came from.
      sdks.*.folder: The folder of an installed SDK.
      sdks.*.runtime: The value of `--gpu-runtime`.
      sdks.*.packages: The SDK's packages.
      sdks.*.with-compiler: The SDK's packages for the recipes that need the GPU compiler.
      sdks.*.with-extras: One entry for each set of extras that a recipe uses.
      sdks.*.with-extras.*.packages: All the SDK's packages, including those extras.
      root: The build roots.
      root.kind: The kind of build root.
      root.wanted: The package names that were asked for, in all roots together.
      root.packages: The packages that the solver chose, in all roots together.
      root.subsets: >-
        If the build has several roots: one item for each root.
      root.subsets[].name: The name of the root's step.
      root.subsets[].wanted: The package names that were asked for in this root.
      root.subsets[].packages: The packages of this root, as NAME=VERSION.

  Locked packages:
    text: |
      Each package in a lock has these keys. A package has either `sha256` or `sha512`, whichever
      its repository gave.
    keys:
      name: The package's name.
      version: The package's version.
      build: The package's architecture, or conda's build string.
      repo: The name of the repository.
      path: The package's path in the repository.
      sha256: The SHA-256 checksum of the file.
      sha512: The SHA-512 checksum of the file.
      role: >-
        For a conda-forge package: whether the root has it as a tool or as a library. For a distro
        package: `bootstrap` means that it is unpacked first, so that the distro's own dpkg or rpm
        can run.

  REPORTS:
    text: |
      hpcpkg writes `report.json` in each result folder. `hpcpkg build --json` prints the same
      report. A later release may add keys. verify and publish read the keys that are shown with a
      type. The other keys are for information.
    keys:
      +format: >-
        The number of the file format, now 1. verify and publish refuse a higher number than they
        know.
      +hpcpkg: The version of hpcpkg that wrote the report.
      name: The name of the build and of its result folder.
      +folder: The path of the result folder.
      distro: The target distro.
      arch: The CPU architecture.
      stack: The stack's name.
      part: The components that were named on the command line. Absent for a whole stack.
      summary: The stack's summary.
      version: The stack's version.
      flavour: The build's flavour, such as `rocm6`.
      site: The site's name.
      mpi: The value of `--mpi`, unless it is the stack's own MPI.
      +network, gpu-arch, cpu-target, with, compiler-flags, module-env: >-
        The build's options, as in LOCKS. Each is present only if the option was given.
      +debuginfo: True for a build with `--debuginfo`.
      compiler: The compiler. Absent for the distro's GCC.
      compiler.name: The compiler's name.
      compiler.version: The compiler's full version.
      +compiler.cc, compiler.cxx, compiler.fc: The paths of the compiler's programs.
      compiler.gfortran: The version of gfortran, if gfortran compiles the Fortran code.
      compiler.module: The module of a site's compiler.
      mounts: The site's mounts, if any.
      mounts[].path: The folder on the nodes.
      mounts[].from: The folder on the build host.
      +site-repositories: The site's repositories, if any. Each has `name`, `url` and `priority`.
      +unchecked-repositories: The repositories whose signatures were not checked.
      root: A summary of all build roots.
      +root.kind: native, portable, host or path.
      root.gcc: The version of GCC.
      root.glibc: The version of glibc.
      root.key: The cache key of the largest root.
      +root.packages: The number of packages.
      roots: One item for each build root, with that root's own `gcc`, `glibc` and `key`.
      +roots[].name, roots[].components, roots[].packages: >-
        The root's name, the components that were built in it, and its number of packages.
      sdks: The GPU SDKs.
      sdks[].name: The kind of GPU.
      sdks[].version: The SDK's version.
      sdks[].from: Where the packages came from, or the folder of an installed SDK.
      sdks[].runtime: The SDK's folder on the nodes.
      sdks[].run-paths: The folders in which binaries look for the SDK's libraries.
      +sdks[].architectures: The GPU architectures that applications were compiled for.
      sdks[].key: The SDK's cache key.
      sdks[].is-dependency: True if the -gpu packages depend on the SDK's packages.
      components: The components that have packages.
      components[].name: The component's name.
      components[].version: The component's version.
      components[].summary: The summary from the recipe.
      +components[].release: The release number of the component's packages.
      +components[].flavour: The component's own flavour.
      components[].mpi: The MPI that the component is built with.
      +components[].root: The name of the component's build root.
      +components[].source: >-
        The `url`, `sha256` and any `more-archives` of an archive, or the `path` and `folder-hash`
        of a folder.
      +components[].patches, .flags, .passes, .expect, .parts: >-
        The final values, after all fragments were added up.
      components[].prefix: The folder in which the component is installed.
      +components[].settings: The component's folder under /etc.
      components[].module: The flat name of the component's module.
      components[].hierarchy: >-
        The modules to load, in order, to reach the component through the module hierarchy.
      components[].has-checks: True if verify has checks for the component.
      components[].shipped-recipe: True if the recipe comes with hpcpkg.
      components[].cpu-only: The value from the recipe.
      components[].links-gpu: True if the component cannot load without the SDK's runtime.
      components[].redistribution: The text from the recipe, if the licence limits redistribution.
      +components[].repacked: True if the component is a vendor's binary, and was not compiled here.
      +components[].tuned: True if the build shortcuts were turned on.
      +build-only: >-
        Like `components`, for components that are used only through `build-uses`. Absent if there
        are none.
      packages: The packages that were built.
      packages[].name: The package's name.
      packages[].version: The package's version.
      packages[].release: The package's release.
      packages[].component: The package's component. Absent for the stack's own packages.
      packages[].file: The file name in packages/.
      +packages[].size: The file's size in bytes.
      packages[].sha256: The file's checksum.
      packages[].requires: The packages that this package depends on.
      packages[].libraries: The sonames of the system libraries that the package needs.
      +files: The logs, the module files and contents.json in the result folder.
      +steps: >-
        The build steps. Each has `name`, `cached` and `seconds`. For a cached step, `seconds` is
        the time that the step took when it ran.
      +critical-path: >-
        The chain of `steps` that took longest, with its `seconds`. `serial-seconds` is the time
        that more cores cannot shorten.
      use: How to install and load the stack on a node.
      use.installer: The install command.
      +use.files-option: The option that the installer needs for unsigned package files.
      use.format: The package format.
      use.package: The stack's package.
      use.module: The main module.
      +use.hierarchy: The modules to load, in order, to reach the main module through the hierarchy.
      use.script: The main component's env.sh, for nodes without a module tool.
      use.disabled-repos: The repositories that a node must switch on.
      use.disabled-repos[].name: The repository's name.
      use.disabled-repos[].option: The installer's option that switches the repository on.
      use.disabled-repos[].commands: The commands that switch the repository on.
      use.disabled-repos[].for-runtime: >-
        True if the stack's -runtime package needs the repository too.

  VERDICTS:
    text: |
      `hpcpkg verify` writes `verify/verify.json` in the result folder. `hpcpkg publish` reads it.
      Beside it, junit.xml has the same results for a CI server. round-N/CHECK.log has each command
      of a check and its output, up to 16 MB for each stream.
    keys:
      format: >-
        The number of the file format, now 1. verify and publish refuse a higher number than they
        know.
      name, distro, arch, folder: The build that was verified.
      verdict: >-
        `passed` or `failed`.
      level: >-
        The kind of root that the checks ran in: `native`, `portable` or `build`.
      rounds: The number of rounds.
      passed, failed, skipped: The number of checks with each result.
      packages: Maps each package file to its checksum.
      checks: >-
        The checks. Each has `name`, `round`, `launcher-args`, `status`, `reason`, `seconds` and
        `log`.
      unfinished: True if verify was interrupted after a failure. There is then no junit.xml.

  JSON OUTPUT:
    text: |
      With `--json`, a command prints one JSON document on standard output. After an error, the
      document is `{"error": TEXT, "status": N}`, where N is the exit status.
    keys:
      hpcpkg build: >-
        `builds` lists the report of each build; see REPORTS. With `--verify`, each report has its
        verdict under `verify`. If some builds of a matrix fail, the document also has `error`,
        `status` and `failures`.
      hpcpkg verify: >-
        `results` lists the verdicts; see VERDICTS. With `--submit --dry-run`, `jobs` lists the
        commands of the jobs.
      hpcpkg deps: >-
        `distro` is the distro, such as rocky9. `target` is the same name with the minor release, if
        you chose one. `stack` and `gpu` repeat your selection. `packages` lists all package names,
        including those of the SDKs. `command` has the install commands, one on each line. Each item
        of `sdks` has `name`, `release`, `packages` and `repositories`. With `--resolve`, `resolved`
        has `count`, `download-size` in bytes, and `packages` as in a lock. With several distros or
        GPUs, `selections` lists one such object for each selection. The top level then has only two
        other keys: `distro` is the first distro, and `packages` lists all that the selections for
        that distro need.
      hpcpkg diff: >-
        `from` and `to` each have `id`, and `folder` or `repo`. `differs` is true or false.
        `changes` lists the changes to the whole build. A change has `topic` and `change`, which is
        added, removed, changed or reordered. Where they apply, a change also has `name`, `from`,
        `to`, and `detail` for a file. Each item of `components` and `stack` has `name`, `version`,
        `release`, `changes` and `state`, which is added, removed, changed or same. Each item of
        `rebuild` has the `component`, its `changed` topics, and under `built-on` the rebuilt
        components that it uses. Each item of `relink` has the `component`, the `sonames` that are
        gone, and the old `prefix` if the prefix has moved.
      hpcpkg repo list: >-
        The document has `repo`, `key`, `base-url` and `distros`. Each distro has `name`, the
        `set-up` commands and `builds`. Each build has `name`, the commands `install` and
        `install-runtime`, and `releases`. A build also has `mpi`, unless the MPI is the stack's
        own. Each release has `id`, `packages` and the `roll-back` command.
      hpcpkg publish, hpcpkg repo remove: >-
        The same keys as `repo list`. `added`, `unchanged`, `left-out` and `removed` list the IDs of
        the releases.
      hpcpkg status: >-
        Each item of `jobs` has `name`, `distro`, `folder`, the scheduler's `job` ID, `state`, the
        exit `status` and `log`. `state` is queued, running, done, failed or stopped. `cluster` is
        present if a cluster was chosen. When `build` submits batch jobs, it prints the same keys,
        and adds `failures` for the builds that failed outside a job.
      hpcpkg doctor: >-
        `can-build` is true or false. Each item of `checks` has `name`, `status`, `finding` and
        `remedy`. `status` is ok, warning or problem.
      hpcpkg clean: >-
        `size` is the size of the cache, and `freed` is the space that was freed, both in bytes.
        `removed` lists the removed paths. `links` lists the links that were not followed. `kinds`
        has `entries`, `size`, `in-use`, `removed` and `freed` for each kind of cache entry.
