// A partial tile, a row at a time. A row is the lanes that lie side by side in memory.
//
//   read                        write
//   row 0   from row 0          row 0   to row 0
//   row 1   from row 1          row 1   to row 1
//   row 2   from row 1 again    row 2   is skipped         if only two rows are on
//
// So a read has no branch, and its addresses keep their distances through a loop. How much of each row moves is
// prefix.c's business.
#include "lir/analysis/sums.h"
#include "lower/memory/partial.h"
#include "lower/memory/prefix.h"
#include "lower/values/masks.h"
#include "lower/values/registers.h"

// Each register takes code of its own. A tile of more than this could not stay in registers anyway.
enum { MAX_REGISTERS = 256 };

typedef struct {
    const Tile *tile;
    uint64_t bounded; // a bit for each dimension
    int outer_rank;   // the dimensions that count rows
    const Type *type; // of one row
    int count;
} TileRows;

static TileRows rows_of(Lowering *l, const Tile *tile) {
    const Type *type = tile->type;
    TileRows rows = {tile, bounded_dims(l, tile), fixed_rank(type)};
    if (type->scalable) {
        rows.type = vector_drop_front(l->ctx, type, rows.outer_rank);
    } else {
        bool is_contiguous = type->rank && tile->strides[type->rank - 1] == word(l, width_of(type) / 8);
        rows.outer_rank -= is_contiguous;
        rows.type = flat_type(l, is_contiguous ? last_dim_size(type) : 1, false, type);
    }
    rows.count = lane_count(type) / lane_count(rows.type);
    return rows;
}

static bool is_whole(const TileRows *rows) { return !rows->bounded && !rows->tile->mask.type; }

// With no bound or mask to mind, whole runs of rows move at once.
static bool moves_plainly(Lowering *l, const TileRows *rows) {
    const Tile *tile = rows->tile;
    if (!is_whole(rows)) return false;
    bool has_gaps = rows->count == 1 || tile->strides[rows->outer_rank - 1] != word(l, dense_bytes(rows->type));
    if (tile->type->scalable) return lies_in_rows(l, tile->type, tile->strides);
    return rows->count > MAX_REGISTERS || !has_gaps || !ends_awkwardly(l, rows->type, tile->start);
}

bool can_move_by_rows(Lowering *l, const Tile *tile) {
    if (tile->type->scalable)
        return fixed_rank(tile->type) == tile->type->rank - 1 || lies_in_rows(l, tile->type, tile->strides);
    if (!bounded_dims(l, tile) && !tile->mask.type) return true;
    if (l->target->needs_alignment) return false;
    TileRows rows = rows_of(l, tile);
    if (tile->mask.type && (!l->target->has_predicated_vectors || lane_count(rows.type) == 1)) return false;
    return rows.count * divide_up(dense_bytes(rows.type), l->target->vector_bytes) <= MAX_REGISTERS;
}

// Along the dimensions in `clamped`, a row that is off has the address of the last that is on.
static Address *row_addresses(Lowering *l, const TileRows *rows, uint64_t clamped) {
    const Tile *tile = rows->tile;
    Address *addresses = NEW_ARRAY(l->arena, Address, rows->count);
    addresses[0] = tile->start;
    for (int d = 0, apart = rows->count; d < rows->outer_rank; d++) {
        int size = (int)tile->type->shape[d];
        apart /= size;
        for (int row = 0; row < rows->count; row += apart) {
            int index = row / apart % size;
            if (!index) continue;
            LirValue last = word_plus(l, tile->bounds[d], -1);
            LirValue place = clamped >> d & 1 ? word_op(l, LIR_SMIN, last, word(l, index)) : word(l, index);
            bool follows = place == word(l, index);
            addresses[row] = follows
                                 ? advanced(l, addresses[row - apart], tile->strides[d])
                                 : advanced(l, addresses[row - index * apart], word_mul(l, place, tile->strides[d]));
        }
    }
    return addresses;
}

static LirValue is_row_on(Lowering *l, const TileRows *rows, int row) {
    LirValue is_on = truth(l, true);
    for (int d = rows->outer_rank - 1; d >= 0; row /= (int)rows->tile->type->shape[d--]) {
        LirValue index = word(l, row % rows->tile->type->shape[d]);
        if (rows->bounded >> d & 1) is_on = both(l, is_on, word_compare(l, LIR_SGT, rows->tile->bounds[d], index));
    }
    return is_on;
}

// Each row of a value in the tile's shape. They share its lanes or registers.
static Val *rows_in(Lowering *l, const TileRows *rows, Val val) {
    Val *all = NEW_ARRAY(l->arena, Val, rows->count);
    ptrdiff_t length = lane_count(rows->type);
    for (int row = 0; row < rows->count; row++) {
        all[row] = (Val){with_element(l->ctx, rows->type, val.type->element), .per_register = val.per_register};
        if (val.type->scalable)
            all[row].registers = val.registers + row * length / val.per_register;
        else
            all[row].lanes = val.lanes + row * length;
    }
    return all;
}

// A mask speaks for the bounds too, so that no row needs a test of its own.
static Prefixes prefixes_of(Lowering *l, const TileRows *rows, Val val, uint64_t clamped) {
    const Tile *tile = rows->tile;
    Prefixes prefixes = {rows->count, rows_in(l, rows, val), row_addresses(l, rows, clamped),
                         tile->strides + rows->outer_rank};
    if (tile->mask.type)
        prefixes.masks = rows_in(l, rows, mask_of_tile(l, tile, rows->bounded));
    else if (rows->bounded >> rows->outer_rank)
        prefixes.bounds = tile->bounds + rows->outer_rank;
    return prefixes;
}

static uint64_t tested_dims(const TileRows *rows) {
    return rows->tile->mask.type ? 0 : rows->bounded & low_mask(rows->outer_rank);
}

Val read_by_rows(Lowering *l, const Tile *tile, uint64_t *zeroed_dims) {
    *zeroed_dims = 0;
    TileRows rows = rows_of(l, tile);
    if (moves_plainly(l, &rows)) return load_strided(l, tile->type, tile->start, tile->strides, NO_VAL);
    *zeroed_dims = ~tested_dims(&rows);

    Label after = {0};
    if (tested_dims(&rows)) {
        Val nothing = undefined_val(l, tile->type);
        go_on_if(l, is_row_on(l, &rows, 0), &after, VALS(nothing));
    }
    Val val = undefined_val(l, tile->type);
    read_prefixes(l, prefixes_of(l, &rows, val, tested_dims(&rows)));
    return rejoin(l, &after, VALS(val)).at[0];
}

void write_by_rows(Lowering *l, const Tile *tile, Val val) {
    TileRows rows = rows_of(l, tile);
    if (moves_plainly(l, &rows)) {
        store_strided(l, val, tile->start, tile->strides, NO_VAL);
        return;
    }
    if (!val.type->scalable) val = recut_lanes(l, val, val.type); // which extends all its lanes at once
    Prefixes all = prefixes_of(l, &rows, val, 0);
    if (!tested_dims(&rows)) {
        write_prefixes(l, all);
        return;
    }
    // Along one dimension, the first row that is off ends them all.
    bool ends_at_first_gap =
        is_power_of_two(tested_dims(&rows)) && tile->type->shape[log2_floor(tested_dims(&rows))] == rows.count;
    Label skipped = {0};
    for (int row = 0; row < rows.count; row++) {
        go_on_if(l, is_row_on(l, &rows, row), &skipped, (Vals){0});
        write_prefixes(l, (Prefixes){1, all.vals + row, all.addresses + row, all.strides, all.bounds});
        if (ends_at_first_gap && row + 1 < rows.count) continue;
        rejoin(l, &skipped, (Vals){0});
        skipped = (Label){0};
    }
}
