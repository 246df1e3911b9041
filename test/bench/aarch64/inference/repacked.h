// The references for q4_0 weights whose four columns take turns, `run` bytes at a time.
#pragma once

#include "blocks.h"

static inline long interleaved_at(int run, long column, long byte) {
    return byte / run * 4 * run + column * run + byte % run;
}

static inline void check_gemm(int run) {
    long panels = extent(2, 1, 3), blocks = extent(16, 1, 5);
    Buffer *w = scaled_block_rows(U8, panels, blocks, 72, 4), *a = scaled_block_rows(S8, 4, blocks, 136, 4);
    Buffer *out = OUTPUT(F32, 16, 4 * panels);
    call_kernel();
    FOR (m, 16)
        FOR (n, 4 * panels) {
            Sum sum = {0};
            FOR (b, blocks) {
                double dot = 0;
                FOR (k, 32)
                    dot += AT(a, m / 4, b, 8 + interleaved_at(run, m % 4, k)) *
                           signed_nibble(AT(w, n / 4, b, 8 + interleaved_at(run, n % 4, k % 16)), k / 16);
                add_term(&sum, dot * FIELD(F16, w, n / 4, b, n % 4 * 2) * FIELD(F16, a, m / 4, b, m % 4 * 2));
            }
            EXPECT(sum.value, f32_bound(blocks + 1, sum.magnitude), out, m, n);
        }
}

static inline void check_gemv(int run) {
    long panels = extent(4, 1, 3), blocks = extent(32, 0, 7);
    Buffer *w = scaled_block_rows(U8, panels, blocks, 72, 4), *a = scaled_blocks(S8, blocks, 34, 1),
           *out = OUTPUT(F32, panels, 4);
    call_kernel();
    FOR (panel, panels)
        FOR (n, 4) {
            Sum sum = {0};
            FOR (b, blocks) {
                double dot = 0;
                FOR (k, 32)
                    dot += AT(a, b, 2 + k) * signed_nibble(AT(w, panel, b, 8 + interleaved_at(run, n, k % 16)), k / 16);
                add_term(&sum, dot * FIELD(F16, w, panel, b, 2 * n) * FIELD(F16, a, b, 0));
            }
            EXPECT(sum.value, f32_bound(blocks + 1, sum.magnitude), out, panel, n);
        }
}
