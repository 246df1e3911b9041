// What the two sides of a call share: how a value gets into a register, or behind a pointer, and out again.
#pragma once

#include "lower/flow/call.h"
#include "lower/flow/convention.h"

Passing passing(const Lowering *l, CallSignature signature, const Type *type);

// Whether an argument of this type is passed as a pointer to a copy.
bool is_behind_pointer(const Lowering *l, CallSignature signature, const Type *type);

// How many pointers, for the results, go before the arguments.
int result_pointer_count(const Lowering *l, CallSignature signature);

// One argument or result of a function, for the sake of its attributes.
typedef struct {
    const Op *op; // a function or a call; NULL if nothing is known
    int position;
    bool is_result;
} Port;

bool is_marked(Port port, const char *attribute);

// In a register

LirParameter parameter_for(Lowering *l, const Type *type);

// The type of the low IR's value for a parameter: a narrow integer comes as an i32.
LirType type_of_value(LirType parameter);

LirValue into_register(Lowering *l, Val val, Port port);

// `object` is what a memref or a pointer points into.
Val out_of_register(Lowering *l, const Type *type, LirValue value, int object);

// Behind a pointer

typedef struct {
    int64_t size; // in bytes, at vscale 1
    int alignment;
} Member;

Member member_of(Lowering *l, CallSignature signature, const Type *type);
void store_member(Lowering *l, CallSignature signature, Val val, Address address);
Val load_member(Lowering *l, CallSignature signature, const Type *type, Address address, int object);

// Sets the places of the results, as the members of one struct at `start`. Gives its size.
int64_t lay_out_results(Lowering *l, CallSignature signature, Address start, Address *places);
