// A format (ir/op_def.h), compiled to a list of steps. The parser and the printer run the same list.
#pragma once

#include "ir/op_info.h"

typedef enum {
    STEP_TOKEN,
    STEP_SLOT,        // %name, #name, ^name, $name
    STEP_ANGLED_ENUM, // <#name>, which may also be written in full: #vector.kind<add>
    STEP_QUOTED,
    STEP_TYPES,
    STEP_SIGNATURE,
    STEP_MIXED,
    STEP_AFFINE,
    STEP_ATTRS,
    STEP_GROUP,
} StepKind;

typedef struct {
    uint64_t elided, kept; // sets of attribute slots
    const char *names;     // all that were listed, some of which may be discardable
} Elisions;

typedef struct FormatStep {
    StepKind kind;
    int spaces; // before it
    Text text;  // a token, or the keyword of STEP_ATTRS; a zero byte follows it

    bool is_mark; // it is a token of one character that is no letter, as most are

    // What it names. NULL stands for all of `slot_kind`, and as the `second` of a signature for all results.
    // A group's is the one that decides whether it is printed.
    const Slot *slot, *second;
    SlotKind slot_kind;

    Elisions elisions;
    const struct FormatStep *then, *next;
} FormatStep;

typedef struct {
    const OpInfo *info;
    const char *source;
    bool is_elisions;
    const FormatStep *first;
    uint64_t named_attrs;
} Format;

const Format *compiled_format(Context *ctx, const OpInfo *info, const char *source);

// "a b +c" as the format "{attrs a b +c}".
const Format *compiled_elisions(Context *ctx, const OpInfo *info, const char *names);
