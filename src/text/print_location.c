// Prints locations (text/location.h) and their aliases, as MLIR does:
//
//   #loc1 = loc("model.py":3:9)                       an argument spells out its own, and that alias stands first
//   func.func @f(%x: f32 loc("model.py":3:9)) {
//     return loc(#loc2)                               an op names its alias, which may stand last
//
// Aliases are numbered by their depth, and then by their first use.
#include <stdlib.h>

#include "text/printer.h"

static void list_for_alias(Printer *p, const Location *location, bool is_needed_early) {
    Location *entry = (Location *)location;
    if (entry->is_listed && (entry->is_needed_early || !is_needed_early)) return;
    if (!entry->is_listed) {
        entry->alias = p->listed_locations.count;
        array_push(&p->ctx->scratch, &p->listed_locations, entry);
    }
    entry->is_listed = true;
    entry->is_needed_early = is_needed_early;
    for (int i = 0; i < entry->parts.count; i++) list_for_alias(p, entry->parts.at[i], is_needed_early);
}

static int compare_depths(const void *left, const void *right) {
    const Location *a = *(Location *const *)left, *b = *(Location *const *)right;
    return a->depth != b->depth ? a->depth - b->depth : a->alias - b->alias;
}

void number_location_aliases(Printer *p) {
    Location **listed = p->listed_locations.at;
    if (listed) qsort((void *)listed, (size_t)p->listed_locations.count, sizeof *listed, compare_depths);
    for (int i = 0; i < p->listed_locations.count; i++) listed[i]->alias = i;

    // A location that serves as an attribute keeps the alias that it was written with.
    p->location_prefix = "#loc";
    for (int i = 0; i < p->ctx->file.kept_aliases.count; i++)
        if (text_starts_with(p->ctx->file.kept_aliases.at[i], "#loc")) p->location_prefix = "#loc$";
}

static void print_alias(Printer *p, const Location *location) {
    put_string(p->out, p->location_prefix);
    if (location->alias) put_int(p->out, location->alias);
}

static void print_position(Printer *p, const Location *position) {
    const int64_t *numbers = position->numbers;
    print_quoted(p, position->text);
    put_format(p->out, ":%lld:%lld", (long long)numbers[0], (long long)numbers[1]);
    if (position->number_count <= 2 || (numbers[2] == numbers[0] && numbers[3] == numbers[1])) return;
    put_string(p->out, " to ");
    if (numbers[2] != numbers[0]) put_int(p->out, numbers[2]);
    put_format(p->out, ":%lld", (long long)numbers[3]);
}

static void spell_out(Printer *p, const Location *location);

static void print_parts(Printer *p, const Location *location, const char *open, const char *between,
                        const char *close) {
    for (int i = 0; i < location->parts.count; i++) {
        put_string(p->out, i ? between : open);
        (location->parts.at[i]->is_listed ? print_alias : spell_out)(p, location->parts.at[i]);
    }
    if (location->parts.count) put_string(p->out, close);
}

static void spell_out(Printer *p, const Location *location) {
    switch (location->kind) {
    case LOCATION_UNKNOWN: put_string(p->out, "unknown"); break;
    case LOCATION_POSITION: print_position(p, location); break;
    case LOCATION_CALL: print_parts(p, location, "callsite(", " at ", ")"); break;
    case LOCATION_NAME:
        print_quoted(p, location->text);
        print_parts(p, location, "(", "", ")");
        break;
    case LOCATION_FUSED:
        put_string(p->out, "fused");
        put_text(p->out, location->text);
        print_parts(p, location, "[", ", ", "]");
        break;
    }
}

void print_location_aliases(Printer *p, bool early, int least_depth, int most_depth) {
    for (int i = 0; i < p->listed_locations.count; i++) {
        const Location *location = p->listed_locations.at[i];
        if (location->is_needed_early != early || location->depth < least_depth || location->depth > most_depth)
            continue;
        print_alias(p, location);
        put_string(p->out, " = loc(");
        spell_out(p, location);
        put_string(p->out, ")\n");
    }
}

static void print_location(Printer *p, const Location *location, Loc loc, bool is_argument) {
    enum { MOST_SPELT_PARTS = 1 << 16 }; // aliases of aliases can stand for text that is exponential in their own
    if (p->is_rehearsal) {
        if (!p->options.local_scope) list_for_alias(p, location, is_argument);
        return;
    }
    if (!location->is_listed && location->size > MOST_SPELT_PARTS)
        diag_fail(&p->ctx->diag, loc, "this location has over %d parts, too many to spell out", MOST_SPELT_PARTS);
    put_string(p->out, " loc(");
    (location->is_listed && !is_argument ? print_alias : spell_out)(p, location);
    put_char(p->out, ')');
}

void print_op_location(Printer *p, const Op *op) {
    const Op *parent = op_parent(op);
    bool is_implied_terminator = parent && parent->loc == op->loc && op_has(op, TERMINATOR);
    Loc loc = !parent && p->ctx->file.module_is_implied ? NO_LOC : op->loc;
    print_location(p, (is_implied_terminator ? position_as_location : location_of)(&p->locations, loc), loc, false);
}

void print_argument_location(Printer *p, const Value *argument) {
    if (!p->options.locations) return;
    Loc loc = argument_loc(argument);
    print_location(p, location_of(&p->locations, loc), loc, true);
}
