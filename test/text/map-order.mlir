// Maps are numbered in the order of the text, in which a switch's default comes last.
// RUN: vrw-opt %s | FileCheck %s
// CHECK:      #map = affine_map<(d0) -> (d0 + 101)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 102)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0 + 103)>
func.func @maps_in_a_switch(%i: index) {
  scf.index_switch %i
  case 1 {
    %a = affine.apply affine_map<(i) -> (i + 101)>(%i)
    scf.yield
  }
  case 2 {
    %a = affine.apply affine_map<(i) -> (i + 102)>(%i)
    scf.yield
  }
  default {
    %a = affine.apply affine_map<(i) -> (i + 103)>(%i)
  }
  return
}
