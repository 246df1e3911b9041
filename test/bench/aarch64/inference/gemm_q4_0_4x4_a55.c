#include "blocks.h"

void check_kernel(void) {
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
                    dot += AT(a, m / 4, b, 8 + k / 4 * 16 + m % 4 * 4 + k % 4) *
                           signed_nibble(AT(w, n / 4, b, 8 + k % 16 / 4 * 16 + n % 4 * 4 + k % 4), k / 16);
                add_term(&sum, dot * FIELD(F16, w, n / 4, b, n % 4 * 2) * FIELD(F16, a, m / 4, b, m % 4 * 2));
            }
            EXPECT(sum.value, f32_bound(blocks + 1, sum.magnitude), out, m, n);
        }
}
