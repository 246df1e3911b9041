// RUN: rm -rf %t && mkdir -p %t/folder && cd %t
// RUN: vrw-opt %s > wanted

// RUN: exits-with 1 vrw-opt missing.mlir 2>&1 | grep "cannot read 'missing.mlir': No such file"
// RUN: exits-with 1 vrw-opt folder 2>&1 | grep "cannot read 'folder': Is a directory"
// RUN: exits-with 1 vrw-opt %s -o missing/out 2>&1 | grep "cannot write 'missing/out': No such file"
// RUN: exits-with 1 vrw-opt %s -o folder 2>&1 | grep "cannot write 'folder': Is a directory"
// RUN: truncate --size=1025M huge
// RUN: exits-with 1 vrw-opt huge 2>&1 | grep "larger than 1 GiB"
// RUN: rm huge

// After an error in the input or in writing, the file is as it was, and nothing is left beside it.
// RUN: echo earlier > folder/out
// RUN: echo oops | exits-with 1 vrw-opt -o folder/out
// RUN: echo oops | exits-with 1 vrw-opt -o folder/new
// RUN: exits-with 1 prlimit --fsize=10 vrw-opt %s -o folder/out 2>&1 | grep "File too large"
// RUN: grep earlier folder/out
// RUN: ls -A folder | count 1

// A file keeps its mode, and a symbolic link stays one.
// RUN: chmod 640 folder/out && ln -s out folder/link
// RUN: vrw-opt %s -o folder/link
// RUN: test -L folder/link && diff wanted folder/out
// RUN: stat --format=%%a folder/out | grep 640

// The output may be the input.
// RUN: cp %s both && vrw-opt both -o both && diff wanted both

// A pipe is written to, never replaced. A closed one is an error, not a signal.
// RUN: mkfifo pipe
// RUN: sh -c 'vrw-opt %s -o pipe & cat pipe; wait' | diff wanted -
// RUN: test -p pipe
// RUN: sh -c 'exec 3<>pipe 4>pipe 3<&-; exits-with 1 vrw-opt %s >&4' 2>&1 | grep "standard output: Broken pipe"
// RUN: sh -c 'echo first; vrw-opt %s -o /dev/fd/1' > appended
// RUN: tail -n +2 appended | diff wanted -

// A name for an open descriptor is that descriptor, even if its file has no name left.
// RUN: echo first > appended && sh -c 'vrw-opt %s -o /dev/stderr 2>>appended'
// RUN: tail -n +2 appended | diff wanted -
// RUN: sh -c 'exec 3>nameless && rm nameless && vrw-opt %s -o /dev/fd/3 && cat /dev/fd/3' | diff wanted -

// With standard error closed, what was meant for it does not land in the output.
// RUN: vrw-opt %{root}/docs/examples/gemm.mlir --enable-arm-i8mm > quiet
// RUN: sh -c 'vrw-opt --enable-arm-i8mm --remarks -o remarked 2>&-' < %{root}/docs/examples/gemm.mlir
// RUN: diff quiet remarked
func.func private @f()
