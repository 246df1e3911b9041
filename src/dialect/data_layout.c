// Both spellings of a layout are kept as text, so this looks for the few entries that matter:
//
//   #dlti.dl_spec<index = 32 : i32, !llvm.ptr = dense<32> : vector<4xi64>, "dlti.endianness" = "big">
//   llvm.data_layout = "E-p:32:32"
#include "dialect/data_layout.h"

#include <stdlib.h>

static const char big_endian[] = "it is big-endian", short_pointers[] = "pointers do not have 64 bits";

// Whether there is an entry `key = N` or `key, N`, perhaps with N first in a dense<[...]>, in which N is not 64.
static bool gives_other_width(const char *spec, const char *key) {
    for (const char *at = strstr(spec, key); at; at = strstr(at + 1, key)) {
        const char *sign = at + strlen(key);
        sign += strspn(sign, " \t\r\n");
        bool starts_entry = strchr("<, \t\n", at[-1]) && (*sign == '=' || *sign == ',');
        if (starts_entry && strtol(sign + strcspn(sign, "0123456789"), NULL, 0) != 64) return true;
    }
    return false;
}

static const char *obstacle_in_spec(const char *spec) {
    if (gives_other_width(spec, "index")) return "index does not have 64 bits";
    if (gives_other_width(spec, "!llvm.ptr") || gives_other_width(spec, "!llvm.ptr<0>")) return short_pointers;
    return strstr(spec, "\"big\"") ? big_endian : NULL;
}

static const char *obstacle_in_string(const char *layout) {
    for (const char *entry = layout; *entry; entry += strspn(entry, "-")) {
        bool is_of_pointers = !strncmp(entry, "p:", 2) || !strncmp(entry, "p0:", 3);
        if (is_of_pointers && strtol(strchr(entry, ':') + 1, NULL, 10) != 64) return short_pointers;
        if (*entry == 'E') return big_endian;
        entry += strcspn(entry, "-");
    }
    return NULL;
}

const char *data_layout_obstacle(const Op *op) {
    Attrs entries = op->discardable ? op->discardable->elements : (Attrs){0};
    const char *obstacle = NULL;
    for (int i = 0; i < entries.count && !obstacle; i += 2) {
        const Attr *name = entries.at[i], *value = entries.at[i + 1];
        if (value->kind == ATTR_OPAQUE && text_starts_with(value->text, "#dlti.dl_spec<"))
            obstacle = obstacle_in_spec(value->text.at);
        if (value->kind == ATTR_STRING && text_is(name->text, "llvm.data_layout"))
            obstacle = obstacle_in_string(value->text.at);
    }
    return obstacle;
}
