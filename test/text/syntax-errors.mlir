// What the parser refuses, and how it says so.
// RUN: vrw-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a type, found 'float'}}
"t.op"() {a = vector<4xfloat>} : () -> ()

// -----
// expected-error @+1 {{sizes must be positive}}
"t.op"() {a = vector<0xf32>} : () -> ()

// -----
// expected-error @+1 {{sizes must be static}}
"t.op"() {a = vector<?xf32>} : () -> ()

// -----
// expected-error @+1 {{a vector cannot hold vector<2xf32>}}
"t.op"() {a = vector<2xvector<2xf32>>} : () -> ()

// -----
// expected-error @+1 {{size does not fit in 64 bits}}
"t.op"() {a = vector<18446744073709551618xi8>} : () -> ()

// -----
// expected-error @+1 {{number of lanes does not fit}}
"t.op"() {a = vector<4294967296x4294967296xi8>} : () -> ()

// -----
// expected-error @+1 {{at most 16777215 bits}}
"t.op"() {a = i16777216} : () -> ()

// -----
// expected-error @+1 {{cannot hold index}}
"t.op"() {a = complex<index>} : () -> ()

// -----
// expected-error @+1 {{layout has 2 dimensions, but the memref has 1}}
"t.op"() {a = memref<4xf32, strided<[1, 1]>>} : () -> ()

// -----
// expected-error @+1 {{memory space comes last}}
"t.op"() {a = memref<4xf32, 1, strided<[1]>>} : () -> ()

// -----
// expected-error @+1 {{unranked memref has no layout}}
"t.op"() {a = memref<*xf32, strided<[]>>} : () -> ()

// -----
// expected-error @+1 {{write !llvm.ptr}}
"t.op"() {a = !llvm.ptr<f32>} : () -> ()

// -----
// expected-error @+1 {{alias '!tile' is not defined}}
"t.op"() {a = !tile} : () -> ()

// -----
// expected-error @+1 {{does not fit in i8}}
"t.op"() {a = 256 : i8} : () -> ()

// -----
// expected-error @+1 {{does not fit in i8}}
"t.op"() {a = -129 : i8} : () -> ()

// -----
// expected-error @+1 {{does not fit in si8}}
"t.op"() {a = 128 : si8} : () -> ()

// -----
// expected-error @+1 {{cannot be negative}}
"t.op"() {a = -1 : ui8} : () -> ()

// -----
// expected-error @+1 {{does not fit in i65}}
"t.op"() {a = 0x20000000000000000 : i65} : () -> ()

// -----
// expected-error @+1 {{needs a decimal point}}
"t.op"() {a = 1 : f32} : () -> ()

// -----
// expected-error @+1 {{cannot have a decimal point}}
"t.op"() {a = 1.5 : i32} : () -> ()

// -----
// expected-error @+1 {{does not fit in f16}}
"t.op"() {a = 0x10000 : f16} : () -> ()

// -----
// expected-error @+1 {{unknown escape}}
"t.op"() {a = "\q"} : () -> ()

// -----
// expected-error @+1 {{does not end on its line}}
"t.op"() {a = "open} : () -> ()

// -----
// expected-error @+1 {{'a' is given twice}}
"t.op"() {a = 1, a = 2} : () -> ()

// -----
// expected-error @+1 {{do not have the shape of vector<3xi8>}}
"t.op"() {a = dense<[1, 2]> : vector<3xi8>} : () -> ()

// -----
// expected-error @+1 {{has 2 elements, but the one before has 1}}
"t.op"() {a = dense<[[1], [2, 3]]> : vector<2x2xi8>} : () -> ()

// -----
// expected-error @+1 {{not all nested equally deep}}
"t.op"() {a = dense<[1, [2]]> : vector<2xi8>} : () -> ()

// -----
// expected-error @+1 {{needs a type with a static shape}}
"t.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----
// expected-error @+1 {{3 bytes do not make a vector<2xi16>}}
"t.op"() {a = dense<"0x010203"> : vector<2xi16>} : () -> ()

// -----
// expected-error @+1 {{pairs of hex digits}}
"t.op"() {a = dense<"0x1"> : vector<2xi8>} : () -> ()

// -----
// expected-error @+1 {{whole bytes}}
"t.op"() {a = array<i4: 1>} : () -> ()

// -----
// expected-error @+1 {{expected add, mul, }}
"t.op"() {a = #vector.kind<sum>} : () -> ()

// -----
// expected-error @+1 {{expected ']', found '>'}}
"t.op"() {a = #t.a<[>]} : () -> ()

// -----
// expected-error @+1 {{not affine}}
"t.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----
// expected-error @+1 {{'j' is not among the dimensions}}
"t.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----
// expected-error @+1 {{'i' is declared twice}}
"t.op"() {a = affine_map<(i)[i] -> (i)>} : () -> ()

// -----
// expected-error @+1 {{expected '=', found '0'}}
"t.op"() {a = affine_set<(i) : (i > 0)>} : () -> ()

// -----
// expected-error @+1 {{not ASCII}}
"t.op"() {a = “quoted”} : () -> ()

// -----
// expected-error @+1 {{unknown op 'vector.tranpose' (did you mean 'vector.transpose'?)}}
%r = vector.tranpose

// -----
// expected-error @+1 {{(did you mean 'arith.addi'?)}}
%r = addi %a, %a : i32

// -----
// expected-error @+1 {{expected a type, found '%s'}}
%r = arith.constant 1 :
%s = arith.constant 2 : i8

// -----
// expected-error @+1 {{has 1 result, but there are 2 named}}
%a, %b = arith.constant 1 : i8

// -----
// expected-error @+1 {{has 2 operands here, but 1 type}}
"t.op"(%a, %a) : (i8) -> ()

// -----
// expected-error @+1 {{has no property "colour"}}
"arith.constant"() <{value = 1, colour = 2}> : () -> i64

// -----
// expected-error @+1 {{'%nowhere' is not defined}}
"t.op"(%nowhere) : (i8) -> ()

// -----
// expected-error @+1 {{alias '#nowhere' is not defined}}
"t.op"() : () -> () loc(#nowhere)

// -----
// expected-error @+2 {{'#a' is defined twice}}
#a = 1
#a = 2

// -----
// expected-error @+2 {{names 1 value, so there is no #1}}
%a = "t.op"() : () -> i8
"t.op"(%a#1) : (i8) -> ()

// -----
// expected-note @+1 {{first defined here}}
%a = "t.op"() : () -> i8
// expected-error @+1 {{'%a' is defined twice}}
"t.op"() ({ %a = "t.op"() : () -> i8 }) : () -> ()

// -----
// expected-note @+1 {{defined here}}
%a = "t.op"() : () -> i8
// expected-error @+1 {{'%a' is used as f32, but its type is i8}}
"t.op"(%a) : (f32) -> ()

// -----
// expected-note @+1 {{used here}}
"t.op"(%a) : (f32) -> ()
// expected-error @+1 {{'%a' is used as f32, but its type is i8}}
%a = "t.op"() : () -> i8

// -----
// expected-error @+1 {{'^nowhere' is not a block of this region}}
func.func @f() { cf.br ^nowhere }

// -----
// expected-error @+1 {{'^a' is defined twice}}
"t.op"() ({ ^a: ^a: }) : () -> ()

// -----
// expected-error @+1 {{takes no label}}
func.func @f(%a: i8) { ^entry: return }

// -----
// expected-error @+1 {{no constant holds memrefs}}
memref.global @table : memref<memref<i8>> = dense<"">

// -----
// expected-error @+1 {{expected a number, or "0x" and hex digits}}
"t.op"() {a = dense<"text"> : vector<2xi128>} : () -> ()

// -----
#all = affine_map<(k) -> (k)>
#dot = {indexing_maps = [#all, #all, affine_map<(k) -> ()>], iterator_types = ["reduction"], note = 1}
func.func @in_both_dictionaries(%v: vector<4xf32>, %acc: f32) {
  // expected-error @+1 {{'note' is given twice}}
  %0 = vector.contract #dot %v, %v, %acc {note = 2} : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----
// expected-error @+1 {{'1' cannot be the name of a dialect}}
"t.op"() {a = #1<b>} : () -> ()

// -----
// expected-error @+1 {{'t-u' cannot be the name of a dialect}}
"t.op"() : () -> !t-u.v

// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @+1 {{found '0'; arith.constant gives a number a name}}
  %x = memref.load %m[%i, 0] : memref<4x4xf32>
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{found '3'; arith.constant gives}}
  %x = vector.load %m[3] : memref<4xf32>, vector<1xf32>
}

// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{found '-1.5'; arith.constant gives}}
  %y = arith.addf %x, -1.5 : f32
}

// -----
// expected-error @+1 {{nested more than 512 deep}}
#itself = loc(#itself) "t.op"() {a = #itself} : () -> ()
