// Reading and writing that wait for the other end, even of a pipe that whoever started us has made non-blocking.
// That mode is shared with them, so it is left as it is.
#pragma once

#include <sys/types.h>

#include "support/base.h"

// As read().
ssize_t read_some(int file, char *bytes, size_t size);

// False if it fails, with the reason in errno.
bool write_all(int file, const char *bytes, size_t size);
