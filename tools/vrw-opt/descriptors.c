#include "descriptors.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

// Returns when the descriptor is ready for POLLIN or POLLOUT. False if it cannot be waited for.
static bool wait_for(int file, short event) { return poll(&(struct pollfd){file, event}, 1, -1) > 0; }

ssize_t read_some(int file, char *bytes, size_t size) {
    for (;;) {
        ssize_t count = read(file, bytes, size);
        if (count >= 0 || errno != EAGAIN || !wait_for(file, POLLIN)) return count;
    }
}

bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EAGAIN || !wait_for(file, POLLOUT))
            return false;
    }
    return true;
}
