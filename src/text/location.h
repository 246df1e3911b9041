// Locations: the `loc(...)` that a front end writes after an op or an argument.
//
// An op's own `loc` is its place in our input, which rewrites hand on to the ops that they make. The diagnostics keep a
// table from such places to the `loc(...)` written there, so input without locations pays nothing. The parser takes
// from each only the first file position, for notes and for `-g`. The whole of it is read only to be printed.
#pragma once

#include "ir/attr.h"

typedef enum { LOCATION_UNKNOWN, LOCATION_POSITION, LOCATION_NAME, LOCATION_CALL, LOCATION_FUSED } LocationKind;

// Equal locations are the same pointer.
typedef struct Location Location;
struct Location {
    LocationKind kind;
    Text text;          // a file, a name, or what a fused one has in <...>
    int64_t numbers[4]; // as many as were written of the line, the column, the last line and the last column
    int number_count;
    Span(const Location *const) parts; // what a name stands for; a callee and its caller; or all that are fused
    int depth;                         // 1 without parts
    int64_t size;                      // the locations in it, if it were a tree

    // For the printer
    int alias; // its number, if it is listed
    bool is_listed, is_needed_early;
};

// It starts as {ctx}, and lives in the scratch arena.
typedef struct {
    Context *ctx;
    Table interned, of_alias;
} Locations;

// The place in our input itself.
const Location *position_as_location(Locations *all, Loc loc);

// What was written for the op or argument at that place, or else the place.
const Location *location_of(Locations *all, Loc loc);
