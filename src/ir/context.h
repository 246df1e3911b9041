// The context owns one module's memory, its interned objects and its diagnostics. There is no other state.
#pragma once

#include "support/table.h"

typedef struct Type Type;
typedef struct Attr Attr;
typedef struct AffineMap AffineMap;
typedef struct OpInfo OpInfo;
typedef struct Dialects Dialects;
typedef struct Resource Resource;

// Regions, types, attributes and affine expressions nest at most this deep, which bounds all recursion.
enum { MAX_NESTING = 512 };

// What a file holds beside its ops.
typedef struct {
    Table aliases;
    Array(Text) kept_aliases;    // the definitions of those that are not spelt out
    Array(Resource *) resources; // in the file's order
    Table blobs;                 // those that a dense_resource may name
    bool has_hidden_blob_uses;   // in text that is kept as it is written
    bool module_is_implied;      // its ops stand at the top level
} FileContents;

typedef struct Context {
    Diag diag;
    Arena arena;   // the module and all that is interned: it lives as long as the context
    Arena scratch; // whoever takes from it sets a mark first, and releases it when done
    const Dialects *dialects;
    bool allow_unregistered;
    Table types, attrs, affine_exprs, affine_maps;
    bool has_type_with_map;      // if not, the printer need not search types for aliases
    bool has_memref_of_bools;    // if not, lowering need not search for one
    Table op_infos, formats;     // rows and formats, compiled when they are first used
    const OpInfo **info_of_kind; // the same rows
    FileContents file;

    // Short cuts to what is interned most often, filled in on first use.
    const Type *integer_types[65];           // by width
    const Attr *small_i64s[65];              // by value
    const AffineMap *minor_identities[5][5]; // by dimensions and results
} Context;

void context_init(Context *ctx, const Dialects *dialects);
void context_destroy(Context *ctx);
