-- Whole and segmented reductions: commutative or not, on scalars, tuples and arrays.
-- ==
-- entry: sum ordered two_at_once
-- random input { [0]i32 } auto output
-- random input { [1]i32 } auto output
-- random input { [7]i32 } auto output
-- random input { [8]i32 } auto output
-- random input { [33]i32 } auto output
-- random input { [40001]i32 } auto output

-- ==
-- entry: rows ordered_rows columns swapping
-- random input { [0][3]i32 } auto output
-- random input { [3][0]i32 } auto output
-- random input { [1][1]i32 } auto output
-- random input { [17][9]i32 } auto output
-- random input { [2][70000]i32 } auto output
-- random input { [9000][5]i32 } auto output

-- Composes the functions x -> a * x + b, which depends on their order.
def compose (a: i32, b: i32) (c: i32, d: i32) = (a * c, b * c + d)

entry sum (xs: []i32) = i32.sum xs
entry ordered (xs: []i32) = reduce compose (1, 0) (map (\x -> (x | 1, x)) xs)
entry two_at_once (xs: []i32) = (i32.maximum xs, i32.sum xs, map (+ 1) xs)
entry rows (xss: [][]i32) = map i32.sum xss
entry ordered_rows (xss: [][]i32) = unzip (map ordered xss)
entry columns [n] [m] (xss: [n][m]i32) = reduce (map2 (+)) (replicate m 0) xss

-- The operator gives back its own arguments, so none may be overwritten too early.
entry swapping [n] [m] (xss: [n][m]i32) =
  let later (k: i64, xs: [m]i32, ys: [m]i32) (l, us, vs) = if l > k then (l, us, vs) else (k, xs, ys)
  in reduce later (-1, replicate m 0, replicate m 1) (zip3 (iota n) xss (map reverse xss))
