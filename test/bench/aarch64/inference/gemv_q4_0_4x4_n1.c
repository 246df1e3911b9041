#include "blocks.h"

void check_kernel(void) {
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
                    dot +=
                        AT(a, b, 2 + k) * signed_nibble(AT(w, panel, b, 8 + k % 16 / 4 * 16 + 4 * n + k % 4), k / 16);
                add_term(&sum, dot * FIELD(F16, w, panel, b, 2 * n) * FIELD(F16, a, b, 0));
            }
            EXPECT(sum.value, f32_bound(blocks + 1, sum.magnitude), out, panel, n);
        }
}
