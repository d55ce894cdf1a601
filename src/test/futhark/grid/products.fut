-- Reductions whose operands are shared along rows and columns, at sizes that no tile divides.
-- ==
-- entry: product by_rows shortest batched
-- random input { [37][19]i32 [19][41]i32 } auto output

-- ==
-- entry: product
-- compiled random input { [200][19]i32 [19][172]i32 } auto output

-- ==
-- entry: floats
-- compiled random input { [50][36]f32 [36][44]f32 } auto output

def dot [k] (xs: [k]i32) (ys: [k]i32) = i32.sum (map2 (*) xs ys)

entry product [n] [k] [m] (a: [n][k]i32) (b: [k][m]i32) =
  map (\row -> map (dot row) (transpose b)) a

entry by_rows [n] [k] [m] (a: [n][k]i32) (_: [k][m]i32) = map (\row -> map (dot row) a) a

-- Two running values, and work on one side alone.
entry shortest [n] [k] [m] (a: [n][k]i32) (b: [k][m]i32) =
  let first (x: i32, i: i64) (y, j) = if y < x then (y, j) else (x, i)
  let via row column = reduce first (i32.highest, -1) (zip (map2 (\x y -> x / 4 + y % 99) row column) (iota k))
  in map (\row -> map (\column -> (via row column).1) (transpose b)) a

entry batched [n] [k] [m] (a: [n][k]i32) (b: [k][m]i32) =
  map (\x -> product x b) [a, reverse a]

entry floats [n] [k] [m] (a: [n][k]f32) (b: [k][m]f32) =
  map (\row -> map (\column -> f32.sum (map2 (*) row column)) (transpose b)) a
