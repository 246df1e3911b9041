#include "blocks.h"

void check_kernel(void) {
    long blocks = extent(128, 0, 9);
    Buffer *x = scaled_blocks(U8, blocks, 20, 2), *y = scaled_blocks(S8, blocks, 36, 2), *out = OUTPUT(F32, 1);
    call_kernel();
    Sum sum = {0};
    FOR (b, blocks) {
        FOR (k, 32)
            add_term(&sum, FIELD(F16, x, b, 0) * FIELD(F16, y, b, 0) * nibble(AT(x, b, 4 + k % 16), k / 16) *
                               AT(y, b, 4 + k));
        add_term(&sum, FIELD(F16, x, b, 2) * FIELD(F16, y, b, 2));
    }
    EXPECT(sum.value, f32_bound(blocks + 5, sum.magnitude), out, 0);
}
