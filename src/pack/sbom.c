#include "base/digest.h"
#include "base/list.h"
#include "base/text.h"
#include "pack/report.h"

#define UNKNOWN "NOASSERTION"
#define DOCUMENT_ID "SPDXRef-DOCUMENT"

typedef struct {
    Arena *arena;
    Json *elements;
    Json *relationships;
} Sbom;

static const char *id_for(const Sbom *sbom, const char *kind, const char *name)
{
    g_autofree char *plain = text_replace(name, "+", "-plus");
    return arena_printf(sbom->arena, "SPDXRef-%s-%s", kind, g_strdelimit(plain, "/", '.'));
}

static Json *add_element(const Sbom *sbom, const char *id, const char *name, const char *version,
                         const char *license, const char *sha256)
{
    Json *element = json_append_object(sbom->elements);
    json_set(element, "SPDXID", id);
    json_set(element, "name", name);
    json_set(element, "versionInfo", version);
    json_set(element, "downloadLocation", UNKNOWN);
    json_set_flag(element, "filesAnalyzed", FALSE);
    json_set(element, "licenseDeclared", license ? license : UNKNOWN);
    if (sha256) {
        Json *checksum = json_append_object(json_add_array(element, "checksums"));
        json_set(checksum, "algorithm", "SHA256");
        json_set(checksum, "checksumValue", sha256);
    }
    return element;
}

static void relate(const Sbom *sbom, const char *id, const char *type, const char *other)
{
    Json *relationship = json_append_object(sbom->relationships);
    json_set(relationship, "spdxElementId", id);
    json_set(relationship, "relationshipType", type);
    json_set(relationship, "relatedSpdxElement", other);
}

static void add_source(const Sbom *sbom, const Component *component)
{
    const Source *source = &component->source;
    const char *id = id_for(sbom, "source", component->name);
    Json *element =
        add_element(sbom, id, component->name, component->version->name, component->recipe->license,
                    source->is_folder ? NULL : source->sha256);
    g_autofree char *url = text_redact(source->url);
    if (!source->is_folder && text_matches(url, "^(https?|ftp)://"))
        json_set(element, "downloadLocation", url);
    FOR_EACH (const Unit, unit, component->units) {
        if (!unit->part)
            continue;
        const char *part = id_for(sbom, "part", unit->name);
        add_element(sbom, part, unit->part->name, NULL, unit->part->license, NULL);
        relate(sbom, id, "CONTAINS", part);
    }
}

Json *report_as_sbom(const Plan *plan, const GPtrArray *packages, Json *report)
{
    Arena *arena = plan->arena;
    Json *document = json_object_new_object();
    json_set(document, "spdxVersion", "SPDX-2.3");
    json_set(document, "dataLicense", "CC0-1.0");
    json_set(document, "SPDXID", DOCUMENT_ID);
    json_set(document, "name", plan->name);
    Json *creation = json_add_object(document, "creationInfo");
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(plan->selection.timestamp);
    json_set(creation, "created",
             arena_take(arena, g_date_time_format(time, "%Y-%m-%dT%H:%M:%SZ")));
    json_object_array_add(json_add_array(creation, "creators"),
                          json_object_new_string("Tool: hpcpkg-" HPCPKG_VERSION));
    Sbom sbom = {arena, json_add_array(document, "packages"),
                 json_add_array(document, "relationships")};
    FOR_EACH (const Component, component, plan->components)
        add_source(&sbom, component);
    g_autoptr(Digest) identity = digest_new();
    FOR_EACH (const Package, package, packages) {
        const char *id = id_for(&sbom, "package", package->name);
        const char *sha256 = json_get_text(
            json_object_array_get_idx(json_get(report, "packages"), package_index), "sha256");
        digest_add(identity, sha256);
        Json *element =
            add_element(&sbom, id, package->name,
                        arena_printf(arena, "%s-%s", package->version, package->release),
                        package->license, sha256);
        json_set(element, "packageFileName", package->file_name);
        relate(&sbom, DOCUMENT_ID, "DESCRIBES", id);
        if (package->component)
            relate(&sbom, id, "GENERATED_FROM", id_for(&sbom, "source", package->component->name));
    }
    json_set(document, "documentNamespace",
             arena_printf(arena, "urn:hpcpkg:%s", arena_take(arena, digest_hex(identity))));
    return document;
}
