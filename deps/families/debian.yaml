# What Debian's releases share. Each gives the value `suite`.
format: deb
compression: xz
installer: apt install
os-id: debian
architectures: {x86_64: amd64}

repos:
  debian:
    # The archive that the host's apt knows by the label Debian; --mirror debian=URL names another.
    url: apt://debian
    suite: "{{suite}}"
    components: [main]
    keys: ["debian-archive-{{suite}}-automatic.asc", "debian-archive-{{suite}}-stable.asc"]

# The essential packages, on which all others may count without saying so. Without
# usr-is-merged the solver may pick usrmerge, which converts a running system.
base: [base-files, base-passwd, bash, bsdutils, coreutils, dash, debianutils, diffutils, dpkg,
       findutils, grep, gzip, hostname, init-system-helpers, libc-bin, mawk, ncurses-base,
       ncurses-bin, perl-base, sed, sysvinit-utils, tar, usr-is-merged, util-linux]

library-folders: [/lib, /lib64, /usr/lib, /usr/lib64, /lib/*-linux-gnu, /usr/lib/*-linux-gnu]

# The first package of `cc` and of `libc` gives the version that conditions and reports use.
packages:
  build-tools: [binutils, dpkg-dev, file, patch]
  libc: [libc6-dev]
  cc: [gcc, libc6-dev]
  cxx: [g++]
  fortran: [gfortran]
  make: [make]
  cmake: [cmake]
  autotools: [autoconf, automake, libtool, m4]
  pkg-config: [pkg-config]
  perl: [perl]
  flex: [flex]
  numa: [libnuma-dev]
  verbs: [libibverbs-dev]
  verbs-providers: [ibverbs-providers]
  rdmacm: [librdmacm-dev]
  zlib: [zlib1g-dev]

sdks:
  rocm:
    packages: [libamdhip64-5, libamdhip64-dev, libhsa-runtime-dev, libhsa-runtime64-1,
               libhsakmt-dev, libhsakmt1]
    version-from: libamdhip64-dev
    include: /usr/include
    lib: "/usr/lib/{{arch}}-linux-gnu"
