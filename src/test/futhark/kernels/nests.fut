-- Nests that are distributed or interchanged, at shapes that pick each version.
-- ==
-- entry: stages loop_inside branch_inside uneven_branch scatter_inside irregular recursive
-- random input { 2i32 [0][4]i32 } auto output
-- random input { 2i32 [4][0]i32 } auto output
-- random input { 3i32 [5][7]i32 } auto output
-- random input { 2i32 [9][100]i32 } auto output
-- random input { 1i32 [2][40000]i32 } auto output
-- random input { 2i32 [300][3]i32 } auto output

def centre (xs: []i32) = let top = i32.maximum xs in map (\x -> top - x) xs

entry stages (k: i32) (xss: [][]i32) = map (\xs -> scan (+) 0 (map (* k) (centre xs))) xss
entry loop_inside (k: i32) (xss: [][]i32) = map (\xs -> loop xs for i < k do map (+ i) (centre xs)) xss
entry branch_inside (k: i32) (xss: [][]i32) = map (\xs -> if k > 2 then centre xs else scan (+) 0 xs) xss

entry uneven_branch (k: i32) (xss: [][]i32) =
  map (\xs -> if i32.sum xs > k then centre xs else reverse xs) xss

entry scatter_inside [n] [m] (k: i32) (xss: [n][m]i32) =
  map (\xs -> scatter (replicate m k) (tabulate m (\j -> 2 * j - 1)) xs) xss

entry irregular (k: i32) (xss: [][]i32) = map (\xs -> i32.sum (scan (^) 0 (filter (> k) xs))) xss

def halving_sum [n] (xs: [n]i32) : i32 =
  if n <= 50 then i32.sum xs else halving_sum xs[:n / 2] + halving_sum xs[n / 2:]

entry recursive (k: i32) (xss: [][]i32) = map (\xs -> k + halving_sum xs) xss

-- A kernel with so many loops that its nests are compiled apart.
-- ==
-- entry: many_loops
-- random input { [70][40]i32 } auto output

def stir [m] (k: i32) (row: [m]i32) =
  let total = loop total = k for x in row do total * 31 + x
  let (top, _) = loop (top, i) = (0, 0) while i < m && top < total do (top ^ row[i], i + 1)
  in reverse (scan (+) 0 (map (+ top) row))

entry many_loops (rows: [][]i32) =
  map (\row -> loop row for k < row[0] & 3 do stir k (stir 1 (stir 2 (stir 3 (stir 4 row))))) rows
