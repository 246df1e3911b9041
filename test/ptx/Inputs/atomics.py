"""Writes a program that applies every kind of memref.atomic_rmw to every type, beside neighbours that must stay."""

INTEGER_KINDS = "addi andi assign maxs maxu mins minu muli ori xori".split()
FLOAT_KINDS = "addf assign maximumf maxnumf minimumf minnumf mulf".split()
INTEGERS = {"i1": "1 0 1 0", "i4": "7 -3 5 -8", "i8": "100 -77 5 -128", "i16": "30000 -77 5 -9"}
INTEGERS |= {"i24": "1 -77 5 8000000", "i32": "2000000000 -77 5 -9", "i64": "1 -77 5000000000000 -9"}
FLOATS = dict.fromkeys(["f16", "bf16", "f32", "f64"], "1.5 -2.25 6.0 0.5")


def function(element: str, kinds: list[str], numbers: list[str]) -> None:
    """Each kind updates the next element in turn, with the number after it."""
    memref = f"memref<4x{element}>"
    print(f'memref.global "private" @{element} : {memref} = dense<[{", ".join(numbers)}]> {{alignment = 4}}')
    print(f"func.func private @update_{element}(%m: {memref}) {{")
    for i, number in enumerate(numbers):
        print(f"  %i{i} = arith.constant {i} : index\n  %n{i} = arith.constant {number} : {element}")
    for i, kind in enumerate(kinds):
        operands = f"%n{(i + 1) % 4}, %m[%i{i % 4}]"
        print(f"  %{kind} = memref.atomic_rmw {kind} {operands} : ({element}, {memref}) -> {element}")
        print(f"  vector.print %{kind} : {element}")
    for i in range(4):
        print(f"  %last{i} = memref.load %m[%i{i}] : {memref}\n  vector.print %last{i} : {element}")
    print("  return\n}")


def main() -> None:
    for element, numbers in (INTEGERS | FLOATS).items():
        function(element, INTEGER_KINDS if element in INTEGERS else FLOAT_KINDS, numbers.split())
    print("func.func @main() {")
    for element in INTEGERS | FLOATS:
        memref = f"memref<4x{element}>"
        print(f"  %global_{element} = memref.get_global @{element} : {memref}")
        print(f"  %stack_{element} = memref.alloca() : {memref}")
        print(f"  memref.copy %global_{element}, %stack_{element} : {memref} to {memref}")
        for place in ("global", "stack"):
            print(f"  func.call @update_{element}(%{place}_{element}) : ({memref}) -> ()")
    print("  return\n}")


main()
