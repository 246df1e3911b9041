#include "blocks.h"

void check_kernel(void) {
    long blocks = extent(128, 0, 9);
    Buffer *x = scaled_blocks(U8, blocks, 22, 1), *y = scaled_blocks(S8, blocks, 34, 1), *out = OUTPUT(F32, 1);

    call_kernel();
    Sum sum = {0};
    FOR (b, blocks)
        FOR (k, 32) {
            double weight = nibble(AT(x, b, 6 + k % 16), k / 16) + 16 * bits_at(AT(x, b, 2 + k / 8), k % 8, 1) - 16;
            add_term(&sum, FIELD(F16, x, b, 0) * FIELD(F16, y, b, 0) * weight * AT(y, b, 2 + k));
        }
    EXPECT(sum.value, f32_bound(blocks + 4, sum.magnitude), out, 0);
}
