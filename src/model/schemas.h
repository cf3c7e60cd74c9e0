#pragma once

#include "base/schema.h"

/* Schemas that are public only because hpcpkg-formats(5) is generated from them. */
extern const Schema build_schema;
extern const Schema build_system_schema;
extern const Schema check_file_schema;
extern const Schema clients_schema;
extern const Schema compiler_file_schema;
extern const Schema containers_schema;
extern const Schema distro_schema;
extern const Schema gpu_schema;
extern const Schema identity_schema;
extern const Schema layout_schema;
extern const Schema licenses_schema;
extern const Schema lock_schema;
extern const Schema portable_data_schema;
extern const Schema recipe_schema;
extern const Schema report_schema;
extern const Schema scheduler_schema;
extern const Schema site_compiler_schema;
extern const Schema site_environment_schema;
extern const Schema site_schema;
extern const Schema stack_schema;
