#pragma once

#include "model/catalog.h"

/* Adds the values for templates/hpcpkg-formats.5. The keys come from the schemas, and the prose
 * from templates/hpcpkg-formats.yaml. Fails if the two do not have the same keys. */
gboolean man_formats_describe(const Catalog *catalog, Json *values, GError **error);
