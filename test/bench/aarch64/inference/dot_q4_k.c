#include "blocks.h"

void check_kernel(void) {
    long blocks = extent(16, 0, 4);
    Buffer *x = scaled_blocks(U8, blocks, 144, 2), *y = q8_k_blocks(blocks), *out = OUTPUT(F32, 1);
    call_kernel();
    Sum sum = {0};
    FOR (b, blocks) {
        double dot = 0, offset = 0;
        FOR (group, 8)
            FOR (k, 32) {
                double value = AT(y, b, 4 + 32 * group + k);
                dot += value * six_bit_field(x, b, group, 0) * nibble(AT(x, b, 16 + group / 2 * 32 + k), group % 2);
                offset += value * six_bit_field(x, b, group, 1);
            }
        add_term(&sum, FIELD(F32, y, b, 0) * FIELD(F16, x, b, 0) * dot);
        add_term(&sum, -FIELD(F32, y, b, 0) * FIELD(F16, x, b, 2) * offset);
    }
    EXPECT(sum.value, f32_bound(2 * blocks + 3, sum.magnitude), out, 0);
}
