-- Products whose rows fill one or three registers, with heights that no tile divides.
-- ==
-- entry: ints
-- random input { [7][5]i32 [5][20]i32 } auto output
-- random input { [23][9]i32 [9][40]i32 } auto output
-- random input { [20][33]i32 [33][9]i32 } auto output

-- ==
-- entry: longs
-- random input { [10][40]i64 [40][9]i64 } auto output
-- random input { [20][70]i64 [70][20]i64 } auto output
-- random input { [29][12]i64 [12][24]i64 } auto output

def product 't [n] [k] [m] (dot: [k]t -> [k]t -> t) (a: [n][k]t) (b: [k][m]t) =
  map (\row -> map (dot row) (transpose b)) a

entry ints [k] (a: [][k]i32) (b: [k][]i32) = product (\x y -> i32.sum (map2 (*) x y)) a b

entry longs [k] (a: [][k]i64) (b: [k][]i64) = product (\x y -> i64.sum (map2 (*) x y)) a b
