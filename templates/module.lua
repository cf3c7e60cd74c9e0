-- Written by hpcpkg, like the Tcl file beside it.

whatis("Name: {{name}}")
whatis("Version: {{version}}")
whatis("Flavour: {{flavour}}")
whatis("Description: {{summary}}{{#under-flavour}} (first load hpc/FLAVOUR){{/under-flavour}}{{#under-mpi}} (first load hpc/FLAVOUR and an MPI){{/under-mpi}}")
{{#homepage}}
whatis("URL: {{homepage}}")
{{/homepage}}

help("{{description}}")

-- HPC_MODULES has an entry for each loaded module: NAME,LEVEL,FILE,KEY=VALUE,... The file has more
-- such pairs, for all that the module uses. Two modules fit together unless they give one key two values.
local claims = "{{claims}}"

-- Of the loaded modules, the latest first.
local function entries()
    local list = {}
    for name, level, file, theirs in (os.getenv("HPC_MODULES") or ""):gmatch("([^:,]+),(%a+),([^:,]*),([^:]+)") do
        table.insert(list, 1, {name = name, level = level, file = file, claims = theirs, build = theirs:match("[^,]*")})
    end
    return list
end

local function read(name)
    local file = io.open(name)
    local text = file and file:read("*a") or ""
    if file then file:close() end
    return text
end

local PAIR = "([^,=\n]+)=([^,\n]+)"
local below = mode() == "load" and read("{{claims-file}}") or ""
local own = {}
for key, value in (claims .. "," .. below):gmatch(PAIR) do
    own[key] = value
end

local function clashes(entry)
    local found = {}
    local name, module = entry.build:match(PAIR)
    -- What this module uses has no claim that this one lacks.
    for key, value in (own[name] == module and "" or entry.claims .. "," .. read(entry.file)):gmatch(PAIR) do
        found[key] = own[key] and own[key] ~= value or nil
    end
    return found
end

if mode() == "load" then
    for _, entry in ipairs(entries()) do
        local clash = clashes(entry)
{{#in-hierarchy}}
        -- Lmod itself reloads a module whose level is swapped.
        if entry.level ~= "flat" and (clash.FLAVOUR or clash.CPU_FLAVOUR) or
            entry.level == "mpi" and clash.MPI then
            clash = {}
        end
{{/in-hierarchy}}
        if next(clash) and isloaded(entry.name) then
            LmodMessage("Unloading " .. entry.name .. ", which does not fit {{module}}.")
            unload(entry.name)
        end
    end
end
{{#is-mpi}}

-- Another MPI's module takes this one's place, and knows nothing of HPC_MODULES.
local successor = mode() == "unload" and os.getenv("LMOD_FAMILY_MPI")
if successor and not (":" .. (os.getenv("HPC_MODULES") or "")):find(":" .. successor .. "/", 1, true) then
    for _, entry in ipairs(entries()) do
        if entry.level ~= "mpi" and entry.name ~= "{{module}}" and entry.claims:find(",MPI=", 1, true) then
            unload(entry.name)
        end
    end
end
{{/is-mpi}}
{{#has-uses}}

-- A build has two names. The one that is loaded will do.
local function loaded_or(name, claim)
    for _, entry in ipairs(entries()) do
        if entry.build == claim then
            return entry.name
        end
    end
    return name
end
{{/has-uses}}

{{#family}}
family("{{family}}")
{{/family}}
{{#compiler-module}}
depends_on("{{.}}")
{{/compiler-module}}
{{#uses}}
{{^reveals-this}}
depends_on(loaded_or("{{module}}", "{{claim}}"))
{{/reveals-this}}
{{/uses}}
{{#has-uses}}
-- Those have loaded the rest, unless the user has unloaded some of it since.
local present = {}
for _, entry in ipairs(entries()) do
    present[entry.build] = true
end
for name, module in below:gmatch(PAIR) do
    if not present[name .. "=" .. module] then
        depends_on(module)
    end
end
{{/has-uses}}
append_path("HPC_MODULES", "{{module}},{{level}},{{claims-file}}," .. claims)

{{#hierarchy}}
-- Every prefix has this module, and only one is found. So it shows the others' modules too.
for other in ((os.getenv("MODULEPATH") or "") .. ":"):gmatch("([^:]*/hierarchy)/rc:") do
    if other ~= "{{.}}" then
{{#levels}}
        prepend_path("MODULEPATH", other .. "/{{.}}")
{{/levels}}
    end
end
{{/hierarchy}}
{{#linker-folder}}
-- Programs that are linked get a run path to the folder. It also joins LD_LIBRARY_PATH, unless the
-- node has one of these libraries: the node's own programs must keep that.
local function add_libraries(folder, sonames)
    local file = io.open("/etc/ld.so.cache")
    local cache = file and file:read("*a") or ""
    if file then file:close() end
    local found = false
    for _, name in ipairs(sonames) do
        found = found or cache:find("/" .. name .. "\0", 1, true)
{{#system-folders}}
        found = found or isFile("{{.}}/" .. name)
{{/system-folders}}
    end
    prepend_path("HPC_RUN_PATH", folder)
    prepend_path("COMPILER_PATH", "{{.}}")
    if not found or mode() == "unload" then
        prepend_path("LD_LIBRARY_PATH", folder)
    end
end

{{/linker-folder}}
{{#with-default}}
local had_{{.}} = (os.getenv("{{.}}") or "") ~= ""
{{/with-default}}
{{#prepend}}
{{#may-shadow}}
add_libraries("{{value}}", { {{#sonames}}"{{.}}", {{/sonames}}})
{{/may-shadow}}
{{^may-shadow}}
prepend_path("{{variable}}", "{{value}}")
{{/may-shadow}}
{{/prepend}}
{{#with-default}}
-- An empty entry stands for the system's pages. Lmod does not count who added it, so it stays
-- until it is the last; on unloading, setenv unsets.
if mode() == "load" and not had_{{.}} then
    append_path("{{.}}", ":")
elseif mode() == "unload" and (os.getenv("{{.}}") or ""):match("^:+$") then
    setenv("{{.}}", "")
end
{{/with-default}}
{{#set}}
pushenv("{{variable}}", "{{value}}")
{{/set}}
