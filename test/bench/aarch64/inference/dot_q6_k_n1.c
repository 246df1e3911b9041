#include "blocks.h"

void check_kernel(void) {
    long blocks = extent(16, 0, 4);
    Buffer *x = INPUT(U8, blocks, 210), *y = q8_k_blocks(blocks), *out = OUTPUT(F32, 1);
    FOR (b, blocks) PUT(draw(F16), F16, x, b, 208);
    call_kernel();
    Sum sum = {0};
    FOR (b, blocks) {
        double dot = 0;
        FOR (h, 2)
            FOR (run, 4)
                FOR (k, 32) {
                    int code = nibble(AT(x, b, 64 * h + run % 2 * 32 + k), run / 2) |
                               bits_at(AT(x, b, 128 + 32 * h + k), 2 * run, 2) << 4;
                    long place = 128 * h + 32 * run + k;
                    dot += (code - 32) * FIELD(S8, x, b, 192 + place / 16) * AT(y, b, 4 + place);
                }
        add_term(&sum, FIELD(F32, y, b, 0) * FIELD(F16, x, b, 208) * dot);
    }
    EXPECT(sum.value, f32_bound(blocks + 3, sum.magnitude), out, 0);
}
