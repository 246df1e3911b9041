#include "blocks.h"

static const int LEVELS[] = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};

void check_kernel(void) {
    long blocks = extent(128, 0, 9);
    Buffer *x = scaled_blocks(U8, blocks, 18, 1), *y = scaled_blocks(S8, blocks, 34, 1), *out = OUTPUT(F32, 1);
    call_kernel();
    Sum sum = {0};
    FOR (b, blocks)
        FOR (k, 32)
            add_term(&sum, FIELD(F16, x, b, 0) * FIELD(F16, y, b, 0) * LEVELS[nibble(AT(x, b, 2 + k % 16), k / 16)] *
                               AT(y, b, 2 + k));
    EXPECT(sum.value, f32_bound(blocks + 4, sum.magnitude), out, 0);
}
