def spill [k] (bins: *intrinsics.acc ([k]i32)) (i: i64) : intrinsics.acc ([k]i32) =
  loop bins for j < i do if j == 1 then bins else intrinsics.acc_write bins j 1

-- ==
-- input { [10, 20, 30] } output { [14, 20, 32] }
def main (xs: *[]i32) = intrinsics.hist_stream xs (+) 0 spill (iota 5)
