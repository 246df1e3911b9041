// The blocks after each return use live values, and go round in the ways that folds and lowering follow.
func.func @update(%v: vector<2xi32>, %x: i32, %i: index) -> vector<2xi32> {
  %w = vector.insert %x, %v[0] : i32 into vector<2xi32>
  cf.br ^exit(%w : vector<2xi32>)
^exit(%result: vector<2xi32>):
  %slot = memref.alloca() : memref<vector<2xi32>>
  memref.store %result, %slot[] : memref<vector<2xi32>>
  %again = memref.load %slot[] : memref<vector<2xi32>>
  return %again : vector<2xi32>
^never:
  %a = vector.insert %lane, %b[1] : i32 into vector<2xi32>
  %b = vector.insert %x, %a[0] : i32 into vector<2xi32>
  %lane = vector.extract %a[0] : i32 from vector<2xi32>
  %least = arith.minsi %least, %w : vector<2xi32>
  %narrow = arith.trunci %wide : vector<2xi32> to vector<2xi8>
  %wide = arith.extsi %narrow : vector<2xi8> to vector<2xi32>
  %view = arith.select %flag, %view, %slot : memref<vector<2xi32>>
  %flag = arith.xori %flag, %flag : i1
  affine.for %k = 0 to 2 {
    %next = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%k)[%symbol]
  }
  %symbol = arith.addi %symbol, %i : index
  cf.cond_br %flag, ^exit(%b : vector<2xi32>), ^nor(%least : vector<2xi32>)
^nor(%carried: vector<2xi32>):
  cf.br ^nor(%carried : vector<2xi32>)
}

func.func @main() {
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %c0 = arith.constant 0 : index
  %x = scf.execute_region -> i32 {
    %seven = arith.constant 7 : i32
    scf.yield %seven : i32
  ^never:
    %self = arith.subi %self, %seven : i32
    scf.yield %self : i32
  }
  %w = call @update(%v, %x, %c0) : (vector<2xi32>, i32, index) -> vector<2xi32>
  vector.print %w : vector<2xi32>
  return
^never:
  %sum = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %all, %all, %sum : vector<8xi32>, vector<8xi32> into i32
  %all = vector.broadcast %sum : i32 to vector<8xi32>
  vector.print %sum : i32
  return
}
