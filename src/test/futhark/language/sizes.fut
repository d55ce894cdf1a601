def nothing_like 't (_: t) : [0]t = []
def ramp [n] (_: [n]bool) : [n + 1]i64 = iota (n + 1)

-- ==
-- entry: empty_rows
-- input { empty([0][2]bool) } output { empty([0][3]i64) empty([0][0][2]bool) }
-- input { [[true]] } output { [[0i64, 1i64]] empty([0][1][1]bool) }
entry empty_rows (xss: [][]bool) = (map ramp xss, nothing_like xss)

-- ==
-- entry: coerce
-- input { [1, 2, 3, 4, 5, 6] 2i64 3i64 } output { [[1, 2, 3], [4, 5, 6]] }
-- input { [1, 2, 3, 4, 5, 6] 2i64 2i64 } error: size 6 cannot be coerced to size 4
-- input { [1, 2, 3, 4, 5, 6] -2i64 -3i64 } error: cannot be unflattened
-- input { empty([0]i32) 4294967296i64 4294967296i64 } error: cannot be unflattened
entry coerce (xs: []i32) n m = unflatten (xs :> [n * m]i32)

-- ==
-- entry: negative
-- input { 2i64 -1i64 } error: negative size -1
-- input { -3i64 1i64 } error: negative size -3
entry negative n m = tabulate_2d n m (+)

-- ==
-- entry: named
-- input { [1, -2, 3] } output { [7, 7] 2i64 }
entry named (xs: []i32) =
  let [k] (kept: [k]i32) = filter (> 0) xs
  in (map2 (\_ y -> y) kept (rep 7i32), k)

-- ==
-- entry: related
-- input { 2i64 [1, 2] [3, 4, 5] } output { [4, 6] }
-- input { 3i64 [1, 2] [3, 4, 5] } error: argument 2 \(xs\)
-- input { 2i64 [1, 2] [3, 4] } error: argument 3 \(ys\)
entry related (n: i64) (xs: [n]i32) (ys: [n + 1]i32) = map2 (+) xs (take n ys)
