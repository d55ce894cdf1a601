-- Fused programs that reorder reads, writes or combinations.

-- ==
-- entry: read_before_update
-- input { [1, 2, 3] } output { [9, 2, 3] [11, 7, 9] }
entry read_before_update (xs: *[]i32) =
  let doubled = map (* 2) xs
  let xs[0] = 9
  in (xs, map3 (\d x i -> d + x + i32.bool (i == 1)) doubled xs (indices xs))

-- ==
-- entry: flattened
-- input { 2i64 3i64 } output { 12i64 [1i64, 2i64, 3i64, 11i64, 12i64, 13i64] }
-- input { 2i64 0i64 } output { 0i64 empty([0]i64) }
entry flattened (n: i64) (m: i64) =
  let flat = flatten (tabulate_2d n m (\i j -> 10 * i + j))
  in (reduce (\a b -> if b == 0 then a else b) 0 flat, map (+ 1) flat)

-- ==
-- entry: joined_scatter
-- input { [0i64, 2i64] [1i64] } output { [0i64, 4i64, 5i64, 0i64] }
-- input { empty([0]i64) [3i64, 7i64] } output { [0i64, 0i64, 0i64, 4i64] }
entry joined_scatter (is: []i64) (js: []i64) =
  spread 4 0 (is ++ js) (map2 (+) (map (* 2) is ++ map (+ 1) js) (indices (is ++ js)))

-- ==
-- entry: two_scans
-- input { [1, 2, 3] } output { [1, 3, 6] [2, 6, 24] [1, 4, 10] 6 }
entry two_scans (xs: []i32) =
  let sums = scan (+) 0 xs
  in (sums, scan (*) 1 (map (+ 1) xs), scan (+) 0 sums, last sums)

-- ==
-- entry: shared_start
-- input { 2i64 } output { [1, 0] [0, 2] [0, 0] }
entry shared_start (n: i64) =
  (replicate n 0i32 with [0] = 1, replicate n 0i32 with [1] = 2, replicate n 0i32)

-- ==
-- entry: one_row
-- input { [[1, 2], [3, 4]] [10, 100] } output { [211, 431] }
entry one_row [n] (xss: [n][n]i32) (ys: [n]i32) =
  map (\xs -> map (\column -> i32.sum (map2 (*) xs column)) [ys]) xss |> flatten |> map (+ 1)

-- Each point reads two elements of a concatenation, which takes minutes if it is built each time.
-- ==
-- entry: degrees
-- input { 3i64 } output { 9i64 }
-- compiled input { 2000000i64 } output { 4000000000000i64 }

entry degrees (n: i64) =
  let starts = opaque (tabulate n (\i -> i * i))
  let degree i = let ends = starts ++ [n * n] in ends[i + 1] - ends[i]
  in i64.sum (tabulate n (\i -> if starts[i] >= 0 then degree i else 0))
