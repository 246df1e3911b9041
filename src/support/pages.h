// Memory from libc, for the arenas and for a whole file.
#pragma once

#include <stddef.h>

// Like malloc, but a large block lies on huge pages if the system has them: faulting in small ones takes a sixth of
// the time of reading a large module.
void *allocate_pages(size_t size);
