// --input and --output. NumPy saved the files in Inputs, with ml_dtypes for the numbers that it lacks.
// RUN: rm -rf %t && mkdir %t && cp %S/Inputs/*.npy %t && cd %t

// What is read and saved again has NumPy's bytes.
// RUN: vrw-opt %s --run=any_i32 --input=@i32.npy --output=x=@1.npy && cmp 1.npy i32.npy
// RUN: vrw-opt %s --run=any_i32 --input=@i32-fortran-big-endian.npy --output=x=@2.npy && cmp 2.npy i32.npy
// RUN: vrw-opt %s --run=any_i32 --input @i32-version-3.npy --output %%x=@3.npy && cmp 3.npy i32.npy
// RUN: vrw-opt %s --run=laid_out --input=@i32.npy --input=@i32.npy --input=@i32.npy \
// RUN:   --output=gaps=@4.npy --output=rows=@5.npy --output=pointer=@6.npy
// RUN: cmp 4.npy i32.npy && cmp 5.npy i32.npy && cmp 6.npy i32.npy
// RUN: vrw-opt %s --run=kinds --input=@bf16-as-u16.npy --input=@e4m3fn.npy --input=@bool.npy --input=0.1 --input=0x3xf16 \
// RUN:   --output=brain=@7.npy --output=small=@8.npy --output=mask=@9.npy --output=real=@10.npy --output=empty=@11.npy
// RUN: cmp 7.npy bf16.npy && cmp 8.npy e4m3fn.npy && cmp 9.npy bool.npy
// RUN: cmp 10.npy f64-scalar.npy && cmp 11.npy f16-empty.npy
func.func @any_i32(%x: memref<*xi32>) { return }
func.func @laid_out(%gaps: memref<2x?x4xi32, strided<[50, 9, 2], offset: 3>>, %rows: memref<?x3xvector<4xi32>>,
                    %pointer: !llvm.ptr) { return }
func.func @kinds(%brain: memref<?xbf16>, %small: vector<2xf8E4M3FN>, %mask: memref<2x2xi1>, %real: f64,
                 %empty: memref<?x3xf16>) { return }

// RUN: vrw-opt %s --run=numbers --input=@bf16.npy --input=@e5m2.npy --input=@i4.npy --vscale=2 --input=8xui8=255 \
// RUN:   | FileCheck %s --check-prefix=FILES
// FILES:      ( 1.5, -2, 3.00406e+38, inf )
// FILES-NEXT: ( 1.5, -2 )
// FILES-NEXT: ( 7, -8, -1 )
// FILES-NEXT: ( -1, -1, -1, -1, -1, -1, -1, -1 )
// RUN: vrw-opt %s --run=numbers '--input=4xbf16=[.5 -3.][1e2 -inf]' --input=nan --input=-8,0xf,3 --input=4xi8 \
// RUN:   | FileCheck %s --check-prefix=TEXT
// TEXT:      ( 0.5, -3, 100, -inf )
// TEXT-NEXT: ( nan, nan )
// TEXT-NEXT: ( -8, -1, 3 )
// TEXT-NEXT: ( 0, 0, 0, 0 )
func.func @numbers(%a: vector<4xbf16>, %b: vector<2xf8E5M2>, %c: vector<3xi4>, %d: vector<[4]xi8>)
    -> (vector<4xbf16>, vector<2xf8E5M2>, vector<3xi4>, vector<[4]xi8>) {
  return %a, %b, %c, %d : vector<4xbf16>, vector<2xf8E5M2>, vector<3xi4>, vector<[4]xi8>
}

// A kernel's i32 is printed, and is no exit status. An output without a file is printed, a row to a line.
// RUN: vrw-opt %s --run=swap --input=2x2xi32=1,2,3,4 --input=-9 --output=m | FileCheck %s --check-prefix=SWAP
// SWAP:      ( 1, 2 )
// SWAP-NEXT: ( -9, 4 )
// SWAP-NEXT: {{^}}3
func.func @swap(%m: memref<?x2xi32>, %new: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %old = memref.load %m[%c1, %c0] : memref<?x2xi32>
  memref.store %new, %m[%c1, %c0] : memref<?x2xi32>
  return %old : i32
}

// DEFINE: %{swap} = exits-with 1 vrw-opt %s --run=swap --output=m=@never.npy
// RUN: head -c 200 i32.npy > short.npy && head -c 50 i32.npy > shorter.npy && cat i32.npy i32.npy > long.npy
// RUN: sed 's/(2, 3, 4), }     /(99999999999, 4)}/' i32.npy > absurd.npy && printf 'PK' > zip.npy
// RUN: %{swap} --input=1x2xi32=0                    2>  errors
// RUN: %{swap} --input=1 --input=1 --input=7        2>> errors
// RUN: %{swap} --input=1 --input=1                  2>> errors
// RUN: %{swap} --input=2x2xi32=1,2,3 --input=1      2>> errors
// RUN: %{swap} --input=2x2xi32 --input=4294967296   2>> errors
// RUN: %{swap} --input=2x2xf32=1e39 --input=1       2>> errors
// RUN: %{swap} --input=i32.npy --input=1            2>> errors
// RUN: %{swap} --input=@i32.npy --input=1           2>> errors
// RUN: %{swap} --input=@short.npy --input=1         2>> errors
// RUN: %{swap} --input=@shorter.npy --input=1       2>> errors
// RUN: %{swap} --input=@long.npy --input=1          2>> errors
// RUN: %{swap} --input=@absurd.npy --input=1        2>> errors
// RUN: %{swap} --input=@zip.npy --input=1           2>> errors
// RUN: %{swap} --input=@complex.npy --input=1       2>> errors
// RUN: %{swap} --input=@records.npy --input=1       2>> errors
// RUN: %{swap} --input=@absent.npy --input=1        2>> errors
// RUN: %{swap} --input=1x2xi32 --input=1            2>> errors
// RUN: %{swap} --input=2x2xi32 --input=1 --output=n 2>> errors
// RUN: exits-with 1 vrw-opt %s --run=numbers --input=0 --input=0 --input=3xi8=1,16,1 --input=0 2>> errors
// RUN: exits-with 1 vrw-opt %s --run=unwritten --input=1 --output=x=@never.npy --output=result0=@never.npy 2>> errors
// RUN: %{swap} --input=2x2xi32 --input=1 --output=new=@nowhere/new.npy 2>> errors
// RUN: exits-with 1 vrw-opt %s --cse --verify-rewrites --input=1 2>> errors
// RUN: exits-with 1 vrw-opt %{root}/docs/examples/gemm.mlir --run --input=1 2>> errors
// RUN: exits-with 2 vrw-opt %s --output=never.npy 2>> errors
// RUN: exits-with 2 vrw-opt %s --run --output=m=never.npy 2>> errors
// RUN: FileCheck %s --check-prefix=ERROR < errors && not test -e never.npy
// ERROR: error: @swap takes arguments, and there is no --input for %new: i32
// ERROR: error: @swap takes 2 arguments, so the input '7' is one too many
// ERROR: error: the input '1' needs a shape and a type, as in 2x3xf16=1, to be a memref<?x2xi32>
// ERROR: error: the input '2x2xi32=1,2,3' has 3 values where 4 are needed, or one for all
// ERROR: error: the input '4294967296' has '4294967296', which is no i32
// ERROR: error: the input '2x2xf32=1e39' has '1e39', which is no f32
// ERROR: error: the input 'i32.npy' is neither values, nor a shape and a type as in 2x3xf16=1, nor @FILE.npy
// ERROR: error: the input 'i32.npy' is 2x3x4xi32, which does not fit %m: memref<?x2xi32>
// ERROR: error: the input 'short.npy' is cut short: its shape takes 96 bytes, and 72 follow its header
// ERROR: error: the input 'shorter.npy' is cut short: it ends within its header
// ERROR: error: the input 'long.npy' is too long
// ERROR: error: the input 'absurd.npy' has a shape that takes more than the interpreter's 256 MiB
// ERROR: error: the input 'zip.npy' is a zip archive
// ERROR: error: the input 'complex.npy' holds other things than integers, floats or booleans: its 'descr' is '<c8'
// ERROR: error: the input 'records.npy' holds other things
// ERROR: error: cannot read 'absent.npy'
// ERROR: error: 'memref.load' op is out of bounds
// ERROR: error: @swap has no argument or result 'n' to output; it has m, new, result0
// ERROR: error: the input '3xi8=1,16,1' has 16 at [1], which is no i4
// ERROR: error: 'func.return' op leaves bits that were never written at [0] of result0
// ERROR: error: cannot write 'nowhere/new.npy'
// ERROR: error: say with --run=FUNC which function takes the inputs
// ERROR: error: there is no function @main to run (did you mean @gemm?)
// ERROR: error: '--output' saves an array, and needs --run=FUNC; text is written with -o
// ERROR: error: '--output' is NAME=@FILE.npy
func.func @unwritten(%x: f32) -> memref<2xf32> {
  %new = memref.alloc() : memref<2xf32>
  return %new : memref<2xf32>
}

// No generated input gets past the assertion, so only a given one can check the rewrite.
// DEFINE: %{verify} = vrw-opt %s --lower-vector-transpose --verify-rewrites --run=picky --input=1,2,3,4
// RUN: %{verify} --input=123456 2>&1 | FileCheck %s --check-prefix=CHECKED --implicit-check-not=warning
// RUN: not %{verify} --input=7 2>&1 | FileCheck %s --check-prefix=UNCHECKED
// CHECKED: ( ( 1, 3 ), ( 2, 4 ) )
// UNCHECKED: warning: cannot check what lower-vector-transpose did to @picky on the given inputs: as it was, 'cf.assert'
func.func @picky(%v: vector<2x2xi32>, %key: i32) -> vector<2x2xi32> {
  %right = arith.constant 123456 : i32
  %is_right = arith.cmpi eq, %key, %right : i32
  cf.assert %is_right, "wrong key"
  %t = vector.transpose %v, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  return %t : vector<2x2xi32>
}
