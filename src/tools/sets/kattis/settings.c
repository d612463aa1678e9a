#include "sets/kattis/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

#include "io/path.h"

const char *package_printf(struct package *package, spg_error *error, const char *format, ...) {
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    const char *copy = buffer_vprintf(&text, error, format, values)
                           ? arena_copy(&package->arena, text.data, text.size, error)
                           : NULL;
    va_end(values);
    buffer_free(&text);
    return copy;
}

bool package_has_file(const struct package *package, const char *name) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", package->folder, name);
    return access(path, F_OK) == 0;
}

/* ---- A YAML file as a tree of Jansson's objects, arrays and strings ---- */

/* Aliases can make a small file stand for a huge tree, or an endless one. */
enum { LARGEST_FILE = 1 << 18, MOST_NODES = 100000, MOST_DEPTH = 16 };

struct reading {
    yaml_document_t document;
    size_t nodes;
};

static bool is_null(const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *text = (const char *)node->data.scalar.value;
    return text[0] == '\0' || strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
}

/* NULL if the tree is too large, or a key is no text. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it */
static json_t *convert(struct reading *reading, const yaml_node_t *node, unsigned depth) {
    yaml_document_t *document = &reading->document;
    if (++reading->nodes > MOST_NODES || depth > MOST_DEPTH)
        return NULL;
    if (node->type == YAML_SCALAR_NODE)
        return json_string((const char *)node->data.scalar.value);
    bool is_map = node->type == YAML_MAPPING_NODE;
    json_t *tree = is_map ? json_object() : json_array();
    bool ok = tree != NULL;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         ok && !is_map && item < node->data.sequence.items.top; item++)
        ok = json_array_append_new(
                 tree, convert(reading, yaml_document_get_node(document, *item), depth + 1)) == 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         ok && is_map && pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);
        ok = key->type == YAML_SCALAR_NODE &&
             (is_null(value) || json_object_set_new(tree, (const char *)key->data.scalar.value,
                                                    convert(reading, value, depth + 1)) == 0);
    }
    if (!ok)
        json_decref(tree);
    return ok ? tree : NULL;
}

static json_t *parse(const char *text, size_t size, spg_error *error) {
    yaml_parser_t parser;
    struct reading reading = {0};
    json_t *map = NULL;
    if (!yaml_parser_initialize(&parser)) {
        error_no_memory(error);
        return NULL;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    if (yaml_parser_load(&parser, &reading.document)) {
        const yaml_node_t *root = yaml_document_get_root_node(&reading.document);
        if (root == NULL || is_null(root))
            map = json_object();
        else if (root->type == YAML_MAPPING_NODE)
            map = convert(&reading, root, 0);
        error_set(error, SPG_BAD_REQUEST, "expected a few lines of 'key: value'");
        yaml_document_delete(&reading.document);
    } else {
        error_set(error, SPG_BAD_REQUEST, "%s",
                  parser.problem != NULL ? parser.problem : "no YAML");
        error->line = parser.problem_mark.line + 1;
        error->column = parser.problem_mark.column + 1;
    }
    yaml_parser_delete(&parser);
    return map;
}

/* Returns the file's map, which is empty if there is no file or nothing in it. A key without a
 * value is left out. `name` is for messages. A mistake is SPG_BAD_REQUEST. */
static json_t *yaml_file_read(const char *path, const char *name, spg_error *error) {
    struct stream *file = NULL;
    if (!path_open_existing(path, &file, error))
        return NULL;
    size_t size = file != NULL ? stream_peek(file, LARGEST_FILE + 1) : 0;
    json_t *map = NULL;
    if (size > LARGEST_FILE)
        error_set(error, SPG_BAD_REQUEST, "found more than %d bytes of YAML", LARGEST_FILE);
    else if (file == NULL || stream_check(file, error))
        map = parse(size > 0 ? file->next : "", size, error);
    stream_close(file);
    if (map == NULL)
        error_add_place(error, name);
    return map;
}

/* ---- Keys ---- */

bool settings_open(struct settings *settings, struct package *package, const char *name,
                   spg_error *error) {
    *settings = (struct settings){
        package, package_printf(package, error, "%s%s", package->root, name), .error = error};
    const char *path = package_printf(package, error, "%s%s", package->folder, name);
    return settings->file != NULL && path != NULL &&
           (settings->map = yaml_file_read(path, settings->file, error)) != NULL;
}

bool settings_refuse(const struct settings *settings, const char *key, const char *value) {
    return error_set(settings->error, SPG_BAD_REQUEST,
                     "%s: found '%s%s%s', a rule that Sprague does not have", settings->file, key,
                     value != NULL ? ": " : "", value != NULL ? value : "");
}

bool settings_number(const struct settings *settings, const char *key, double *number) {
    const json_t *value = json_object_get(settings->map, key);
    if (value == NULL)
        return true;
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    char *end = NULL;
    *number = strcmp(text, "unbounded") == 0 ? INFINITY : strtod(text, &end);
    if (end != NULL && (end == text || *end != '\0' || !isfinite(*number)))
        return error_set(settings->error, SPG_BAD_REQUEST, "%s: found '%s: %s', expected a number",
                         settings->file, key, text);
    json_object_del(settings->map, key);
    return true;
}

bool settings_words(const struct settings *settings, const char *key, const char ***words) {
    const json_t *value = json_object_get(settings->map, key);
    if (value == NULL)
        return true;
    struct word_list split = {0};
    bool ok = !json_is_object(value) || settings_refuse(settings, key, "{...}");
    if (json_is_string(value))
        ok = word_list_split(&split, json_string_value(value), settings->error);
    size_t count = split.count + json_array_size(value);
    *words = (const char **)arena_zeroed(&settings->package->arena, count + 1, sizeof(char *),
                                         settings->error);
    ok = ok && *words != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const char *word =
            split.count > 0 ? split.items[i] : json_string_value(json_array_get(value, i));
        ok = word != NULL
                 ? ((*words)[i] = package_printf(settings->package, settings->error, "%s", word)) !=
                       NULL
                 : settings_refuse(settings, key, "[[...]]");
    }
    word_list_free(&split);
    json_object_del(settings->map, key);
    return ok;
}

bool settings_finish(const struct settings *settings, const char *harmless) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(settings->map, key, value) {
        bool is_empty =
            !json_is_string(value) && json_array_size(value) == 0 && json_object_size(value) == 0;
        if (!is_empty && !is_among(key, harmless))
            return settings_refuse(settings, key, json_string_value(value));
    }
    return true;
}
