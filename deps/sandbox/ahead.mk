# Read after each of automake's Makefiles: compiles the objects of its C and C++ libraries, and those
# of all folders below, side by side. See ahead.sh.
.PHONY: hpcpkg-ahead
hpcpkg-ahead:

hpcpkg_tools := $(dir $(lastword $(MAKEFILE_LIST)))
# These rules are automake's own, which any shell can run. dash starts sooner than bash.
hpcpkg_shell := $(firstword $(wildcard /bin/dash) $(SHELL))
hpcpkg_libtool := $(and $(ACLOCAL_M4),$(filter %/libtool,$(LIBTOOL)))

# A command in a flag could read a file that an earlier folder makes. So grep must find the hook in
# libtool, and nothing in the Makefiles.
hpcpkg_found := $(if $(and $(hpcpkg_libtool),$(LTLIBRARIES)),$(shell grep -lsE \
	'^\. $(hpcpkg_tools)libtool.sh|[$$][^$$ ](shell|file) ' $(hpcpkg_libtool) \
	$(filter-out $(hpcpkg_tools)% %.Plo %.Po,$(MAKEFILE_LIST))))
hpcpkg_flags = $(foreach name,$(filter %FLAGS %DEFS %INCLUDES,$(.VARIABLES)),$($(name)))
hpcpkg_parenthesis := (

# Any other rule could need what an earlier folder makes, so none may run.
override SHELL := /bin/false

ifneq ($(hpcpkg_libtool),)
%.lo %/.dirstamp hpcpkg-ahead/%: private override SHELL := $(hpcpkg_shell)

hpcpkg_folders := $(addprefix hpcpkg-ahead/,$(sort $(filter-out .,$(SUBDIRS))))
.PHONY: $(hpcpkg_folders)
hpcpkg-ahead: $(hpcpkg_folders)
$(hpcpkg_folders): hpcpkg-ahead/%:
	@$(MAKE) $(AM_MAKEFLAGS) -C $* -f Makefile -f $(hpcpkg_tools)ahead.mk hpcpkg-ahead

hpcpkg_name = $(subst /,_,$(subst .,_,$(subst -,_,$(subst +,_,$1))))
hpcpkg_sources = $(foreach kind,$1 dist_$1 nodist_$1,$($(kind)_SOURCES))
# An object in another Makefile's folder gets the flags of the folder whose turn comes first.
hpcpkg_foreign = $(foreach object,$($(call hpcpkg_name,$1)_OBJECTS),$(if $(or \
	$(findstring ..,$(object)),$(filter /% $(addsuffix /%,$(filter-out .,$(SUBDIRS))),$(object)), \
	$(filter-out ./Makefile,$(wildcard $(dir $(object))Makefile))),$(object)))
# Fortran files need the modules of other files, and GPU code has rules of its own.
hpcpkg_is_plain = $(if $(strip $(call hpcpkg_foreign,$1) \
	$(filter-out %.c %.cc %.cpp %.cxx %.h %.hh %.hpp %.inl %.l %.y, \
	$(call hpcpkg_sources,$(call hpcpkg_name,$1)))),,$1)

hpcpkg_shared := $(abspath $(foreach library,$(LTLIBRARIES),$(call hpcpkg_foreign,$(library))))
hpcpkg-ahead: $(if $(hpcpkg_shared),hpcpkg-ahead/.shared)
hpcpkg-ahead/.shared:
	@for object in $(hpcpkg_shared); do echo $$object; done >>$(hpcpkg_tools)shared

ifeq ($(hpcpkg_found),$(hpcpkg_libtool))
ifeq ($(findstring `,$(hpcpkg_flags))$(findstring $$$(hpcpkg_parenthesis),$(hpcpkg_flags)),)
ifeq ($(filter-out $(wildcard $(BUILT_SOURCES)),$(BUILT_SOURCES)),)
# Through its library, an object gets the variables that are set for that target.
hpcpkg-ahead: $(foreach library,$(LTLIBRARIES),$(call hpcpkg_is_plain,$(library)))
endif
endif
endif
endif
