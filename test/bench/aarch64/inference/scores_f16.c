#include "blocks.h"

void check_kernel(void) {
    long count = extent(32, 0, 9);
    Buffer *query = INPUT(F16, 128), *keys = INPUT(F16, count, 128), *scores = OUTPUT(F32, count);
    double scale = f32_argument();
    call_kernel();
    FOR (key, count) {
        Sum sum = {0};
        FOR (i, 128) add_term(&sum, AT(query, i) * AT(keys, key, i) * scale);
        EXPECT(sum.value, f32_bound(16, sum.magnitude), scores, key);
    }
}
