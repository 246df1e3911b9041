#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "support/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *allocate_pages(size_t size) {
    if (size < HUGE_PAGE) return malloc(size);
    void *block;
    if (posix_memalign(&block, HUGE_PAGE, size)) return NULL;
#ifdef MADV_HUGEPAGE
    madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return block;
}
