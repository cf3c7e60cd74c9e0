-- Written by hpcpkg, like the Tcl file beside it.

whatis("Name: {{name}}")
whatis("Version: {{version}}")
whatis("Flavour: {{flavour}}")
whatis("Description: {{summary}}")
{{#homepage}}
whatis("URL: {{homepage}}")
{{/homepage}}

help("{{description}}")

{{#family}}
family("{{family}}")
{{/family}}
{{#uses}}
depends_on("{{module}}")
{{/uses}}

{{#prepend}}
prepend_path("{{variable}}", "{{value}}")
{{/prepend}}
{{#has-manual}}
-- An empty entry stands for the system's pages.
append_path("MANPATH", ":")
{{/has-manual}}
{{#set}}
setenv("{{variable}}", "{{value}}")
{{/set}}
