// Maps never point at memory: a load becomes register loads over its longest contiguous runs, at its own place.
#include "lower/memory/access.h"

#include "lir/analysis/facts.h"
#include "lower/values/compute.h"
#include "lower/values/registers.h"
#include "text/spelling.h"

enum { SCALED_OFFSETS = INT16_MAX + 1 };

static Address offset_by(Address address, int64_t bytes) {
    address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)bytes);
    address.alignment = alignment_of((uint64_t)bytes | (uint64_t)address.alignment);
    return address;
}

Address advanced(Lowering *l, Address address, LirValue bytes) {
    int64_t known;
    if (is_known(l, bytes, &known)) return offset_by(address, known);
    address.base = word_add(l, address.base, bytes);
    IntFacts facts = l->target->needs_alignment ? lir_word_facts(l->builder.fn, bytes) : facts_any(64);
    address.alignment = (int)min64(address.alignment, (int64_t)facts_multiple(facts, MAX_VECTOR_BYTES));
    return address;
}

LirValue pointer_of(Lowering *l, Address address) { return word_plus(l, address.base, address.offset); }

int new_object(Lowering *l) { return l->object_count + 1 < FIRST_COMMON_PART ? ++l->object_count : ANY_OBJECT; }

Address new_slot(Lowering *l, int64_t size, int64_t alignment, bool is_scalable) {
    LirFunction *fn = l->builder.fn;
    array_push(l->arena, &fn->slots, (LirSlot){size, alignment, is_scalable});
    LirValue base = emit(l, (LirInst){LIR_SLOT, LIR_I64, .imm = fn->slots.count - 1});
    return (Address){base, .alignment = alignment_of(alignment), .object = new_object(l)};
}

// What one instruction moves.
typedef struct {
    LirType type;
    Address address;
    int size;
    int scaled_offset;  // that many times vscale bytes further on
    LirValue predicate; // or 0
    bool continues;     // the run that the piece before it belongs to
} Piece;

// Stores `value`, or if that is 0, loads.
static LirValue transfer(Lowering *l, Piece piece, LirValue value) {
    Address address = piece.address;
    int near = piece.scaled_offset % SCALED_OFFSETS;
    int far = piece.scaled_offset - near;
    if (far) address = advanced(l, address, scaled(l, far, true));
    if (piece.type.form >= FORM_SCALABLE) address.alignment = 1;
    LirAccess access = {.size = (uint8_t)piece.size,
                        .alignment = (uint8_t)address.alignment,
                        .space = (uint8_t)address.space,
                        .is_volatile = address.is_volatile,
                        .continues_volatile = address.is_volatile && piece.continues,
                        .object = (uint16_t)address.object,
                        .scaled_offset = (int16_t)near};
    LirValue args[3] = {address.base};
    LirInst inst = {value ? LIR_STORE : LIR_LOAD, piece.type,      .count = 1, .args = args,
                    .imm = address.offset,        .access = access};
    if (value) args[inst.count++] = value;
    if (piece.predicate) args[inst.count++] = piece.predicate;
    return emit(l, inst);
}

static Layout layout_in_one_vector(const Type *type) {
    LirLane lane = lane_of(type);
    return (Layout){LIR_TYPE(FORM_VECTOR, lane), MAX_VECTOR_BYTES / lane_bytes(lane)};
}

Val load_predicated(Lowering *l, const Type *type, Address address, LirValue predicate) {
    Layout layout = layout_in_one_vector(type);
    LirValue loaded = transfer(l, (Piece){layout.type, address, width_of(type) / 8, .predicate = predicate}, 0);
    return val_of_registers(l, type, layout, &loaded, EXTEND_NONE);
}

void store_predicated(Lowering *l, Val val, Address address, LirValue predicate) {
    Layout layout = layout_in_one_vector(val.type);
    LirValue stored = *registers_of(l, val, layout, EXTEND_NONE);
    transfer(l, (Piece){layout.type, address, width_of(val.type) / 8, .predicate = predicate}, stored);
}

// A vector's trip to or from memory.
typedef struct {
    Val val;
    bool is_store;
    const LirValue *strides;
    int outer_rank;             // the dimensions from this one on are contiguous: a run
    int run;                    // its lanes
    const LirValue *predicates; // of a scalable vector, or NULL
} Trip;

// The largest access that may start a run of this many bytes.
static int piece_size(const Lowering *l, Address address, int element, int left) {
    int size = (int)min64(1 << log2_floor((uint64_t)left), max64(l->target->vector_bytes, element));
    return l->target->needs_alignment ? (int)min64(size, max64(address.alignment, element)) : size;
}

static void move_fixed_run(Lowering *l, const Trip *trip, Address start, int first) {
    const Type *element = scalar_of(trip->val.type);
    int size = width_of(element) / 8;
    for (int done = 0, count; done < trip->run; done += count) {
        Address address = offset_by(start, (int64_t)done * size);
        address.alignment = (int)max64(address.alignment, l->target->needs_alignment ? size : 1);
        count = piece_size(l, address, size, (trip->run - done) * size) / size;
        Val part = {count > 1 ? flat_type(l, count, false, element) : element, .lanes = trip->val.lanes + first + done};
        // A lone lane of a vector stays among the vectors, where it will be used.
        Layout layout = tightest_layout(l, count > 1 || !l->target->has_one_register_file ? trip->val.type : element);
        LirValue stored = trip->is_store ? *registers_of(l, part, layout, EXTEND_NONE) : 0;
        LirValue loaded = transfer(l, (Piece){layout.type, address, count * size, .continues = done > 0}, stored);
        for (int i = 0; i < count && !trip->is_store; i++)
            part.lanes[i] = (Lane){loaded, (uint8_t)(i * size * 8), (uint8_t)(size * 8)};
    }
}

// A GPU cannot move a lane from a misaligned address, so the run moves as lanes that are small enough.
static void move_misaligned_run(Lowering *l, const Trip *trip, Address start, int first) {
    Val run = {flat_type(l, trip->run, false, trip->val.type), .lanes = trip->val.lanes + first};
    const Type *small = integer_type(l->ctx, 8 * start.alignment);
    const Type *cut = flat_type(l, dense_bytes(run.type) / start.alignment, false, small);
    Val parts = trip->is_store ? recut_lanes(l, run, cut) : undefined_val(l, cut);
    move_fixed_run(l, &(Trip){parts, trip->is_store, .run = lane_count(cut)}, start, 0);
    if (!trip->is_store) memcpy(run.lanes, recut_lanes(l, parts, run.type).lanes, (size_t)trip->run * sizeof(Lane));
}

static void move_scalable_run(Lowering *l, const Trip *trip, Address address, int first) {
    Layout layout = own_layout(trip->val);
    Layout conditions = condition_layout(layout);
    int size = width_of(trip->val.type) / 8;
    int step = size * layout.per_register;
    for (int r = first / layout.per_register, offset = 0; offset < trip->run * size; r++, offset += step) {
        LirValue predicate = trip->predicates ? trip->predicates[r] : lir_constant(&l->builder, conditions.type, 1);
        if (layout.per_register == 1) {
            LirValue zero = word(l, 0);
            LirValue half = emit_binary(l, LIR_WHILE, conditions.type, zero, scaled(l, 1, true));
            predicate = emit_binary(l, LIR_AND, conditions.type, closed_up(l, conditions, predicate), half);
        }
        LirValue *value = &trip->val.registers[r];
        LirValue stored = trip->is_store ? closed_up(l, layout, *value) : 0;
        LirValue loaded = transfer(l, (Piece){layout.type, address, size, offset, predicate}, stored);
        if (!trip->is_store) *value = spaced_out(l, layout, loaded);
    }
}

static void move_runs(Lowering *l, const Trip *trip, Address address, int dim, int *first) {
    if (dim == trip->outer_rank) {
        if (trip->val.type->scalable)
            move_scalable_run(l, trip, address, *first);
        else if (l->target->needs_alignment && address.may_be_misaligned &&
                 8 * address.alignment < width_of(trip->val.type))
            move_misaligned_run(l, trip, address, *first);
        else
            move_fixed_run(l, trip, address, *first);
        *first += trip->run;
        return;
    }
    int64_t stride;
    bool is_static = is_known(l, trip->strides[dim], &stride);
    Address row = address;
    for (int64_t i = 0; i < trip->val.type->shape[dim]; i++) {
        // A constant stride counts from the first row, which keeps what is known of each row's alignment.
        if (is_static)
            row = offset_by(address, (int64_t)((uint64_t)i * (uint64_t)stride));
        else if (i)
            row = advanced(l, row, trip->strides[dim]);
        move_runs(l, trip, row, dim + 1, first);
    }
}

static Trip plan_trip(Lowering *l, Val val, const LirValue *strides) {
    const Type *type = val.type;
    Trip trip = {val, .strides = strides, .outer_rank = rank_of(type), .run = 1};
    for (; trip.outer_rank; trip.outer_rank--) {
        int dim = trip.outer_rank - 1;
        if (type->scalable >> dim > 1) break;
        if (!is_unit_dim(type, dim) && strides[dim] != word(l, (int64_t)trip.run * width_of(type) / 8)) break;
        trip.run *= (int)type->shape[dim];
    }
    return trip;
}

bool lies_in_rows(Lowering *l, const Type *type, const LirValue *strides) {
    return plan_trip(l, (Val){type}, strides).outer_rank <= __builtin_ctzll(type->scalable);
}

static void make_trip(Lowering *l, Val val, bool is_store, Address address, const LirValue *strides, Val mask) {
    Trip trip = plan_trip(l, val, strides);
    trip.is_store = is_store;
    if (mask.type) trip.predicates = repacked(l, mask, val.per_register).registers;
    move_runs(l, &trip, address, 0, &(int){0});
}

Val load_strided(Lowering *l, const Type *type, Address address, const LirValue *strides, Val mask) {
    Val val = undefined_val(l, type);
    make_trip(l, val, false, address, strides, mask);
    return val;
}

void store_strided(Lowering *l, Val val, Address address, const LirValue *strides, Val mask) {
    // Lanes that are still to be extended are so all at once, rather than piece by piece.
    if (!val.type->scalable) val = recut_lanes(l, val, val.type);
    make_trip(l, val, true, address, strides, mask);
}

int64_t dense_bytes(const Type *type) { return (int64_t)lane_count(type) * container_of(width_of(type)) / 8; }

// The type whose lanes are the containers of this one's.
static const Type *filled(Lowering *l, const Type *type) {
    int width = width_of(type);
    return width == container_of(width) ? type : with_ints(l, type, container_of(width));
}

static const LirValue *dense_strides(Lowering *l, const Type *type) {
    LirValue *strides = NEW_ARRAY(l->arena, LirValue, rank_of(type));
    for (int d = 0; d < rank_of(type); d++) strides[d] = word_times(l, dim_stride(l, type, d), width_of(type) / 8);
    return strides;
}

Val load_dense(Lowering *l, const Type *type, Address address) {
    const Type *stored = filled(l, type);
    return resized(l, load_strided(l, stored, address, dense_strides(l, stored), NO_VAL), type, EXTEND_NONE);
}

void store_dense(Lowering *l, Val val, Address address) {
    const Type *stored = filled(l, val.type);
    Val padded = resized(l, val, stored, EXTEND_ZERO);
    store_strided(l, padded, address, dense_strides(l, stored), NO_VAL);
}

// A predicate register takes this many bytes, times vscale, whatever its lanes. LLVM keeps only the largest in memory.
enum { PREDICATE_BYTES = 2 };

static bool is_predicates(const Type *type) { return type->scalable && has_bools(type); }

static int predicate_count(Lowering *l, const Type *type) { return register_count(type, scalable_layout(l, type, 8)); }

static _Noreturn void fail_to_hold(Lowering *l, const Type *type) {
    lower_fail(l, "cannot be compiled: memory cannot hold %s", type_text(l->ctx, type));
}

int64_t element_bytes(Lowering *l, const Type *type) {
    if (size_in_memory(type) == DYNAMIC) fail_to_hold(l, type);
    return is_predicates(type) ? (int64_t)PREDICATE_BYTES * predicate_count(l, type) : size_in_memory(type);
}

static void move_predicates(Lowering *l, Val mask, bool is_store, Address address) {
    for (int i = 0; i < predicate_count(l, mask.type); i++) {
        Piece piece = {own_layout(mask).type, address, PREDICATE_BYTES, PREDICATE_BYTES * i};
        LirValue loaded = transfer(l, piece, is_store ? mask.registers[i] : 0);
        if (!is_store) mask.registers[i] = loaded;
    }
}

// What a vector is moved as: itself, or the bytes of its rows if their lanes are packed more tightly than bytes allow.
static const Type *stored_vector(Lowering *l, const Type *type) {
    if (filled(l, type) == type) return type;
    if (type->scalable) fail_to_hold(l, type);
    int64_t row = last_dim_size(type);
    return vector_type(l->ctx, INTS(type->lanes / row, divide_up(row * width_of(type), 8)), 0, integer_type(l->ctx, 8));
}

static const LirValue *padded_strides(Lowering *l, const Type *type) {
    LirValue *strides = NEW_ARRAY(l->arena, LirValue, type->rank);
    for (int d = 0; d < type->rank; d++) strides[d] = bytes_in_memory(l, vector_drop_front(l->ctx, type, d + 1));
    if (type->scalable && !lies_in_rows(l, type, strides)) fail_to_hold(l, type);
    return strides;
}

// Recuts each of `rows` rows on its own.
static Val recut_rows(Lowering *l, Val val, const Type *type, int rows) {
    int from = lane_count(val.type) / rows;
    int to = lane_count(type) / rows;
    const Type *from_row = flat_type(l, from, false, val.type);
    const Type *to_row = flat_type(l, to, false, type);
    Val result = new_lanes(l, type);
    for (ptrdiff_t row = 0; row < rows; row++) {
        Val cut = recut_lanes(l, (Val){from_row, .lanes = val.lanes + row * from}, to_row);
        memcpy(result.lanes + row * to, cut.lanes, (size_t)to * sizeof(Lane));
    }
    return result;
}

// Whether a scalar has fewer bytes than its container, as an i24 does. The bytes after it may be another's.
static bool has_odd_size(const Type *scalar) { return round_up(width_of(scalar), 8) < container_of(width_of(scalar)); }

Val load_value(Lowering *l, const Type *type, Address address) {
    if (!is_vector(type) && !has_odd_size(type)) return load_dense(l, type, address);
    if (!is_vector(type)) return retyped(l, load_value(l, flat_type(l, 1, false, type), address), type);
    if (is_predicates(type)) {
        Val mask = undefined_val(l, type);
        move_predicates(l, mask, false, address);
        return mask;
    }
    const Type *stored = stored_vector(l, type);
    Val val = load_strided(l, stored, address, padded_strides(l, stored), NO_VAL);
    return stored == type ? val : recut_rows(l, val, type, (int)stored->shape[0]);
}

void store_value(Lowering *l, Val val, Address address) {
    if (!is_vector(val.type) && has_odd_size(val.type)) val = retyped(l, val, flat_type(l, 1, false, val.type));
    if (!is_vector(val.type)) {
        store_dense(l, val, address);
    } else if (is_predicates(val.type)) {
        move_predicates(l, repacked(l, val, scalable_layout(l, val.type, 8).per_register), true, address);
    } else {
        const Type *stored = stored_vector(l, val.type);
        if (stored != val.type) val = recut_rows(l, val, stored, (int)stored->shape[0]);
        store_strided(l, val, address, padded_strides(l, stored), NO_VAL);
    }
}
