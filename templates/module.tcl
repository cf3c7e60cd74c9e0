#%Module1.0
# Written by hpcpkg, like the Lua file beside it.

module-whatis "Name: {{name}}"
module-whatis "Version: {{version}}"
module-whatis "Flavour: {{flavour}}"
module-whatis "Description: {{summary}}"
{{#homepage}}
module-whatis "URL: {{homepage}}"
{{/homepage}}

proc ModulesHelp {} {
    puts stderr "{{description}}"
}

# HPC_MODULES has an entry for each loaded module: NAME,LEVEL,FILE,KEY=VALUE,... Two modules fit
# together unless they give one key two values.
set claims "{{claims}}"
array set own [split $claims ",="]
array set loaded {}
if {[info exists env(HPC_MODULES)]} {
    foreach entry [split $env(HPC_MODULES) ":"] {
        set fields [split $entry ","]
        set loaded([lindex $fields 3]) [lindex $fields 0]
        foreach {key value} [split [join [lrange $fields 3 end] ","] ",="] {
            if {[module-info mode load] && [info exists own($key)] && $own($key) ne $value} {
                conflict [lindex $fields 0]
            }
        }
    }
}

{{#under-flavour}}
prereq hpc
{{/under-flavour}}
{{#under-mpi}}
# After "module switch", this is loaded again only if the other MPI's family will do.
prereq "{{.}}" mpi
{{/under-mpi}}
{{#conflict}}
conflict "{{.}}"
{{/conflict}}
{{#family}}
# Environment Modules has families from 5.1 on; before that a variable stands in.
if {[llength [info commands family]]} {
    family "{{family}}"
} else {
    if {[module-info mode load] && [info exists env(HPC_FAMILY_{{family}})] &&
        $env(HPC_FAMILY_{{family}}) ne [module-info name]} {
        conflict $env(HPC_FAMILY_{{family}})
    }
    setenv "HPC_FAMILY_{{family}}" [module-info name]
}
{{/family}}

# Without auto_handling, Environment Modules' depends-on loads nothing.
proc hpc_require {name} {
    if {[llength [info commands depends-on]] &&
        !([info exists ::ModuleTool] && $::ModuleTool eq "Modules")} {
        depends-on $name
    } else {
        module load $name
        prereq $name
    }
}
{{#compiler-module}}
hpc_require "{{.}}"
{{/compiler-module}}
{{#uses}}
{{^reveals-this}}
# A build has two names. The one that is loaded will do.
set claim "{{claim}}"
hpc_require [expr {[info exists loaded($claim)] ? $loaded($claim) : "{{module}}"}]
{{/reveals-this}}
{{/uses}}
append-path HPC_MODULES "{{module}},{{level}},{{claims-file}},$claims"

{{#hierarchy}}
# Every prefix has this module, and only one is found. So it shows the others' modules too.
foreach folder [split [expr {[info exists env(MODULEPATH)] ? $env(MODULEPATH) : ""}] ":"] {
    if {[regexp {^(.*/hierarchy)/rc$} $folder -> other] && $other ne "{{.}}"} {
{{#levels}}
        prepend-path MODULEPATH "$other/{{.}}"
{{/levels}}
    }
}
{{/hierarchy}}
{{#linker-folder}}
# Programs that are linked get a run path to the folder. It also joins LD_LIBRARY_PATH, unless the
# node has one of these libraries: the node's own programs must keep that.
proc hpc_libraries {folder args} {
    set cache ""
    catch {set file [open /etc/ld.so.cache rb]; set cache [read $file]; close $file}
    set found 0
    foreach name $args {
        if {[string first "/$name\0" $cache] >= 0} {set found 1}
{{#system-folders}}
        if {[file exists "{{.}}/$name"]} {set found 1}
{{/system-folders}}
    }
    prepend-path HPC_RUN_PATH $folder
    prepend-path COMPILER_PATH "{{.}}"
    if {!$found || [module-info mode remove]} {
        prepend-path LD_LIBRARY_PATH $folder
    }
}

{{/linker-folder}}
{{#prepend}}
{{#may-shadow}}
hpc_libraries "{{value}}"{{#sonames}} "{{.}}"{{/sonames}}
{{/may-shadow}}
{{^may-shadow}}
prepend-path {{variable}} "{{value}}"
{{/may-shadow}}
{{/prepend}}
{{#with-default}}
# An empty entry stands for the system's pages. Lmod would unload it even if it was there before.
if {[module-info mode load] || ![info exists env(LMOD_CMD)]} {
    append-path {{.}} ""
}
{{/with-default}}

# pushenv brings the earlier value back on unloading, but cannot keep one that has a colon.
proc hpc_set {variable value} {
    set earlier [expr {[info exists ::env($variable)] ? [string first : $::env($variable)] : -1}]
    if {[llength [info commands pushenv]] &&
        (![module-info mode load] || $earlier < 0 && [string first : $value] < 0)} {
        pushenv $variable $value
    } else {
        setenv $variable $value
    }
}
{{#set}}
hpc_set {{variable}} "{{value}}"
{{/set}}
