// With SVE, each register is one access under a predicate. Without, the one register that is partly on moves in
// pieces, picked by the bits of its length:
//
//   7 lanes = 4 + 2 + 1      a b c d | e f | g
//
// All rows have the same length, so they share the tests.
#include "lower/memory/prefix.h"

#include "lir/analysis/sums.h"
#include "lower/memory/gather.h"
#include "lower/values/masks.h"
#include "lower/values/registers.h"

// The lanes that one register holds of each row.
typedef struct {
    Prefixes rows;
    bool is_store;
    int first, length;
    LirValue count; // of those that are on: no more than `length`, but it may be negative
} Column;

static const Type *element_of(const Column *column) { return column->rows.vals->type->element; }

static Val lanes_of(const Lowering *l, Val row, int first, int length) {
    return (Val){flat_type(l, length, false, row.type), .lanes = row.lanes + first};
}

static Val share_of(Lowering *l, const Column *column, int row) {
    return lanes_of(l, column->rows.vals[row], column->first, column->length);
}

static Address address_in(Lowering *l, const Column *column, int row, LirValue lane) {
    int size = width_of(element_of(column)) / 8;
    Address first = advanced(l, column->rows.addresses[row], word(l, (int64_t)column->first * size));
    return advanced(l, first, word_times(l, lane, size));
}

static void copy_lanes(Val to, Val from) { memcpy(to.lanes, from.lanes, (size_t)lane_count(from.type) * sizeof(Lane)); }

static void move_whole(Lowering *l, const Column *column) {
    for (int row = 0; row < column->rows.count; row++) {
        Val share = share_of(l, column, row);
        Address address = address_in(l, column, row, word(l, 0));
        if (column->is_store)
            store_dense(l, share, address);
        else
            copy_lanes(share, load_dense(l, share.type, address));
    }
}

// Under predicates

LirValue predicate_of_mask(Lowering *l, Val mask, LirLane lane) {
    LirType lanes = LIR_TYPE(FORM_SCALABLE, lane);
    Layout conditions = {LIR_TYPE(FORM_VECTOR, lane), MAX_VECTOR_BYTES / lane_bytes(lane)};
    LirValue vector = *registers_of(l, mask, conditions, EXTEND_SIGN);
    LirValue repeated = emit(l, (LirInst){LIR_REPEAT, lanes, LIR_ARGS(vector)});
    LirValue zero = lir_constant(&l->builder, lanes, 0);
    return emit(l, (LirInst){LIR_COMPARE, lir_condition_type(lanes), lane, LIR_ARGS(repeated, zero), .imm = LIR_NE});
}

// The predicate ends with the column's lanes, so the machine's registers may be of any length.
static void move_under_predicates(Lowering *l, const Column *column) {
    LirLane lane = int_lane(width_of(element_of(column)));
    LirType predicates = LIR_TYPE(FORM_PREDICATE, lane);
    LirValue leading = emit_binary(l, LIR_WHILE, predicates, word(l, 0), column->count);
    for (int row = 0; row < column->rows.count; row++) {
        LirValue predicate = leading;
        if (column->rows.masks) {
            Val mask = lanes_of(l, column->rows.masks[row], column->first, column->length);
            predicate = emit_binary(l, LIR_AND, predicates, predicate_of_mask(l, mask, lane), leading);
        }
        Val share = share_of(l, column, row);
        Address address = address_in(l, column, row, word(l, 0));
        if (column->is_store)
            store_predicated(l, share, address, predicate);
        else
            copy_lanes(share, load_predicated(l, share.type, address, predicate));
    }
}

// In pieces

// A piece lies after all the larger ones.
static Address address_of_piece(Lowering *l, const Column *column, int row, LirValue count, int size) {
    return address_in(l, column, row, word_op(l, LIR_AND, count, word(l, -2L * size)));
}

// What has been read so far moves up, and the piece goes in front of it.
static Val with_piece_read(Lowering *l, Val so_far, Address address, int size) {
    Val next = new_lanes(l, so_far.type);
    copy_lanes(next, load_dense(l, flat_type(l, size, false, next.type), address));
    copy_lanes(lanes_of(l, next, size, 1), lanes_of(l, so_far, 0, lane_count(next.type) - size));
    return next;
}

// Gives what is still to be written, moved down.
static Val with_piece_written(Lowering *l, Val rest, Address address, int size) {
    Val next = new_lanes(l, rest.type);
    store_dense(l, lanes_of(l, rest, 0, size), address);
    copy_lanes(next, lanes_of(l, rest, size, lane_count(rest.type) - size));
    return next;
}

static Vals move_piece(Lowering *l, const Column *column, LirValue count, int size, Vals before) {
    LirValue bit = word_op(l, LIR_AND, count, word(l, size));
    LirValue has_piece = word_compare(l, LIR_NE, bit, word(l, 0));
    if (has_piece == truth(l, false)) return before;
    Label after = {0};
    go_on_if(l, has_piece, &after, before);
    Val *next = NEW_ARRAY(l->arena, Val, before.count);
    for (int row = 0; row < before.count; row++) {
        Address address = address_of_piece(l, column, row, count, size);
        next[row] = (column->is_store ? with_piece_written : with_piece_read)(l, before.at[row], address, size);
    }
    return rejoin(l, &after, (Vals){next, before.count});
}

static Vals shares_of(Lowering *l, const Column *column, bool as_zeros) {
    Val *shares = NEW_ARRAY(l->arena, Val, column->rows.count);
    for (int row = 0; row < column->rows.count; row++) {
        Val share = share_of(l, column, row);
        shares[row] = constant_val(l, share.type, 0);
        if (!as_zeros) copy_lanes(shares[row], share);
    }
    return (Vals){shares, column->rows.count};
}

// Fewer than all of the lanes are on. Reads start with the smallest piece, and writes with the largest.
static Vals move_pieces(Lowering *l, const Column *column) {
    Vals shares = shares_of(l, column, !column->is_store);
    LirValue count = word_op(l, LIR_SMAX, column->count, word(l, 0));
    int sizes = log2_floor(next_power_of_two((uint64_t)column->length));
    for (int i = 0; i < sizes; i++)
        shares = move_piece(l, column, count, 1 << (column->is_store ? sizes - 1 - i : i), shares);
    return column->is_store ? (Vals){0} : shares;
}

static void move_whole_or_pieces(Lowering *l, const Column *column) {
    LirValue is_whole = word_compare(l, LIR_SGE, column->count, word(l, column->length));
    Label partly = {0};
    Label after = {0};
    if (is_whole != truth(l, false)) {
        go_on_if(l, is_whole, &partly, (Vals){0});
        move_whole(l, column);
        jump(l, &after, column->is_store ? (Vals){0} : shares_of(l, column, false));
        enter(l, &partly);
    }
    Vals shares = rejoin(l, &after, move_pieces(l, column));
    for (int row = 0; row < shares.count; row++) copy_lanes(share_of(l, column, row), shares.at[row]);
}

// A slot is left to plain accesses, as only those let it become registers.
bool ends_awkwardly(Lowering *l, const Type *row, Address address) {
    int64_t last_bytes = dense_bytes(row) % MAX_VECTOR_BYTES;
    if (!l->target->has_predicated_vectors || !last_bytes || is_power_of_two((uint64_t)last_bytes)) return false;
    return lir_inst(l->builder.fn, address.base)->op != LIR_SLOT;
}

static void move_fixed_rows(Lowering *l, Prefixes rows, bool is_store) {
    const Type *type = rows.vals->type;
    int per_register = 8 * l->target->vector_bytes / width_of(type);
    for (int first = 0; first < lane_count(type); first += per_register) {
        int length = (int)min64(per_register, lane_count(type) - first);
        Column column = {rows, is_store, first, length, word(l, length)};
        if (rows.bounds) // a bound below zero might wrap
            column.count = word_op(l, LIR_SMIN, word_plus(l, word_op(l, LIR_SMAX, *rows.bounds, word(l, 0)), -first),
                                   column.count);

        bool is_whole = !rows.masks && column.count == word(l, length);
        if (is_whole && !ends_awkwardly(l, flat_type(l, length, false, type), rows.addresses[0]))
            move_whole(l, &column);
        else if (l->target->has_predicated_vectors)
            move_under_predicates(l, &column);
        else
            move_whole_or_pieces(l, &column);
    }
}

// Stores `val`, or if that has no type, loads.
static Val move_scalable_row(Lowering *l, const Type *type, Val val, Address address, const LirValue *strides,
                             Val mask) {
    if (!lies_in_rows(l, type, strides)) return move_strided_row(l, type, val, address, strides[0], mask);
    if (!val.type) return load_strided(l, type, address, strides, mask);
    store_strided(l, val, address, strides, mask);
    return NO_VAL;
}

static void move_scalable_rows(Lowering *l, Prefixes rows, bool is_store) {
    const Type *type = rows.vals->type;
    Val leading = rows.bounds ? mask_below(l, with_ints(l, type, 1), rows.bounds) : NO_VAL;
    for (int row = 0; row < rows.count; row++) {
        Val val = rows.vals[row];
        Val mask = rows.masks ? rows.masks[row] : leading;
        Val loaded = move_scalable_row(l, type, is_store ? val : NO_VAL, rows.addresses[row], rows.strides, mask);
        if (is_store) continue;
        loaded = repacked(l, loaded, val.per_register);
        memcpy(val.registers, loaded.registers, (size_t)register_count(type, own_layout(val)) * sizeof(LirValue));
    }
}

void read_prefixes(Lowering *l, Prefixes rows) {
    (rows.vals->type->scalable ? move_scalable_rows : move_fixed_rows)(l, rows, false);
}

void write_prefixes(Lowering *l, Prefixes rows) {
    (rows.vals->type->scalable ? move_scalable_rows : move_fixed_rows)(l, rows, true);
}
