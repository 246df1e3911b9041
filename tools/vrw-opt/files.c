#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "descriptors.h"
#include "report.h"
#include "support/pages.h"

static _Noreturn void cannot(const char *verb, const char *name, const char *stream, const char *reason) {
    if (!strcmp(name, "-")) quit(VRW_ERROR, "cannot %s %s: %s", verb, stream, reason);
    quit(VRW_ERROR, "cannot %s '%s': %s", verb, name, reason);
}

Text read_input(const char *name) {
    int file = strcmp(name, "-") ? open(name, O_RDONLY) : STDIN_FILENO;
    struct stat status;
    if (file < 0 || fstat(file, &status)) cannot("read", name, "standard input", strerror(errno));

    // One byte more than is expected, so that the end is seen without growing.
    size_t size = 0, capacity = (size_t)max64(status.st_size, 1 << 14) + 1;
    for (char *text = NULL; capacity <= VRW_MAX_TEXT_SIZE + 1 && size <= VRW_MAX_TEXT_SIZE;) {
        text = allocated(text ? realloc(text, capacity) : allocate_pages(capacity));
        while (size < capacity) {
            ssize_t count = read_some(file, text + size, capacity - size);
            if (count < 0) cannot("read", name, "standard input", strerror(errno));
            if (!count) {
                text[size] = 0;
                return (Text){text, (int)size};
            }
            size += (size_t)count;
        }
        capacity = (size_t)min64(2 * (int64_t)capacity, VRW_MAX_TEXT_SIZE + 1);
    }
    cannot("read", name, "standard input", "it is larger than 1 GiB");
}

typedef struct OutputFile {
    struct OutputFile *earlier;
    const char *name;
    int file;
    char temporary[PATH_MAX], target[PATH_MAX]; // the first is empty if the output is written directly
} OutputFile;

// The newest one. It is static so that every way out of the program can remove the temporary files.
static OutputFile *output;

static _Noreturn void cannot_write(void) { cannot("write", output->name, "standard output", strerror(errno)); }

static void remove_temporaries(void) {
    for (const OutputFile *each = output; each; each = each->earlier)
        if (each->temporary[0]) unlink(each->temporary);
}

static void on_fatal_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

// Replaces the last part of `path` by `name`, or all of it if `name` is absolute.
static void resolve_name(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0, size = strlen(name) + 1;
    errno = ENAMETOOLONG;
    if (kept + size > PATH_MAX) cannot_write();
    memcpy(path + kept, name, size);
}

// The descriptor that a link such as /dev/fd/3 stands for, or -1.
static int descriptor_behind(const char *link) {
    const char *slash = strrchr(link, '/');
    char *end;
    int file = slash ? (int)strtol(slash + 1, &end, 10) : -1;
    struct stat named, opened;
    if (file < 0 || end == slash + 1 || *end || stat(link, &named) || fstat(file, &opened)) return -1;
    return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino ? file : -1;
}

// A symbolic link stays one: `output->target` becomes the file that it leads to. Returns -1, or the descriptor that
// one of the links stands for.
static int follow_links(void) {
    char path[PATH_MAX];
    resolve_name(output->target, output->name);
    for (ssize_t size; (size = readlink(output->target, path, sizeof path - 1)) > 0;) {
        int file = descriptor_behind(output->target);
        if (file >= 0) return file;
        path[size] = 0;
        resolve_name(output->target, path);
    }
    return -1;
}

// If standard error is closed, the output must not take its number and with it the diagnostics.
static void set_output_file(int file) {
    if (file < 0 || (output->file = fcntl(file, F_DUPFD, STDERR_FILENO + 1)) < 0) cannot_write();
    close(file);
}

static void open_temporary(mode_t mode) {
    char path[PATH_MAX];
    memcpy(path, output->target, sizeof path);
    resolve_name(path, ".vrw-XXXXXX");
    int file = mkstemp(path);
    if (file < 0) cannot(errno == EACCES ? "make a file in the folder of" : "write", output->name, "", strerror(errno));
    memcpy(output->temporary, path, sizeof path);
    atexit(remove_temporaries);
    for (const int *number = (int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT, 0}; *number; number++)
        if (signal(*number, on_fatal_signal) == SIG_IGN) signal(*number, SIG_IGN);
    fchmod(file, mode); // some file systems have no modes, and that is no reason to fail
    set_output_file(file);
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void close_temporary(void) {
    if (output && output->temporary[0] && close(output->file)) cannot_write();
}

void open_output(const char *name) {
    close_temporary();
    OutputFile *new = allocated(calloc(1, sizeof *new));
    new->earlier = output;
    new->name = name;
    new->file = STDOUT_FILENO;
    output = new;
    if (!strcmp(name, "-")) return;

    struct stat status;
    bool exists = !stat(name, &status);
    if (!exists && errno != ENOENT) cannot_write();
    if ((output->file = follow_links()) >= 0) return;
    if (exists && !S_ISREG(status.st_mode))
        set_output_file(open(name, O_WRONLY));
    else if (exists && access(name, W_OK))
        cannot_write();
    else
        open_temporary(exists ? status.st_mode & 0777 : new_file_mode());
}

void write_output(const char *bytes, size_t size) {
    if (!write_all(output->file, bytes, size)) cannot_write();
}

void keep_outputs(void) {
    close_temporary();
    while (output) {
        if (output->temporary[0] && rename(output->temporary, output->target)) cannot_write();
        OutputFile *kept = output;
        output = kept->earlier;
        free(kept);
    }
}
