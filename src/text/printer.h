// The printer's state, and what its files share.
#pragma once

#include "text/format.h"
#include "text/location.h"
#include "text/syntax.h"
#include "text/text.h"

// The maps or the sets that have an alias, in the order of their numbers.
typedef Array(const Attr *) Aliases;

typedef struct Namer Namer;

struct Printer {
    Context *ctx;
    Buffer *out;
    PrintOptions options;
    const Op *root;
    int indent;
    Text default_dialect;
    uint64_t shown_attrs; // the attribute slots that formats have named for the op that is being printed

    // The aliases stand first, but are numbered by their first use. So a module is printed twice: once to no one,
    // and only as far as it may hold a new map.
    bool is_rehearsal;
    const Op *last_rehearsed[64]; // by kind
    Aliases aliases[2];
    Table alias_numbers;

    Locations locations;
    Array(Location *) listed_locations; // those that have an alias
    const char *location_prefix;

    Array(const Resource *) resources; // to be printed at the end
    Table printed_resources;

    bool uses_source_names;
    Namer *namer;      // NULL unless a module is printed
    Array(Text) names; // of the values that are not just numbered
};

// Values and blocks get their names in their `number`: first those at the module's top level, and then those inside
// each op there, just before it is printed, so that it is fetched from memory once.
void name_top_level(Printer *p, const Op *module);
void name_inside(Printer *p, const Op *op);
void print_result_names(Printer *p, const Op *op); // "%0:2 = ", or nothing

void print_quoted(Printer *p, Text text);
void print_name(Printer *p, Text name);               // in quotes only if it is no keyword
void print_nested_attr(Printer *p, const Attr *attr); // as in an array, where i64 and f64 go without saying
void print_named_attr(Printer *p, Text name, const Attr *attr);
void print_alias_definitions(Printer *p);
void print_array_elements(Printer *p, const Attr *dense_array); // 1, 2

void print_integer_set(Printer *p, const Attr *set);

void print_op_location(Printer *p, const Op *op);
void number_location_aliases(Printer *p);
// The definitions of those that an argument needs, or of the others, as far as their depths lie in this range.
void print_location_aliases(Printer *p, bool early, int least_depth, int most_depth);

void note_resource_use(Printer *p, const Attr *attr);
void print_resources(Printer *p);

void print_op_type(Printer *p, const Op *op, Uses operands, Range results);
void print_types_of_results(Printer *p, const Op *op, Range results);
void print_other_attrs(Printer *p, const Op *op, bool with_keyword, Elisions elisions);
