"""Random MLIR programs. `random-programs` is the command line.

    scalars.py   what one lane means: integers, IEEE floats, the order-free folds
    ir.py        types, values, blocks; an op is a line of text, and mostly a Python function too
    ops/         each op's syntax and meaning, side by side
    kernel.py    the function under test and its driver: opaque inputs in, printed results out
    steps.py     random choices that several profiles share
    views.py     random accesses to memrefs that may overlap
    switches.py  random switches, with the values that probe them
    profiles/    one file for each kind of program, and their table
    program.py   (profile, seed) -> text and expected output

An evaluated profile's program knows its own output, so it tests the interpreter too. Where MLIR leaves
room, the evaluator raises `Unspecified` and the program is drawn again. So no such program depends on
poison, the bits of a computed NaN, the order of a float sum, or which zero `minnumf` returns. Floats
are IEEE: nearest-even, with subnormals, and fused only in `vector.fma`. A bitcast puts lane 0 in the
lowest bits.

The other profiles have the interpreter as their judge, and so may use ops that have no meaning here.
They avoid undefined behaviour by construction. Only `corners` makes poison.
"""
