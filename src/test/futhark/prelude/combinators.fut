-- ==
-- entry: scans
-- input { [1, 2, 3] } output { [1, 3, 6] [0, 1, 3] true false }
-- input { empty([0]i32) } output { empty([0]i32) empty([0]i32) true false }
entry scans (xs: []i32) = (scan (+) 0 xs, exscan (+) 0 xs, all (> 0) xs, any (> 3) xs)

-- ==
-- entry: classes
-- input { [1, 2, 3, 4, 5, 6, 9] } output { [4, 5, 6, 9] [2, 4, 6] [1, 3, 5, 9] [2, 4, 6] [3, 9] [1, 5] }
-- input { [7] } output { [7] empty([0]i32) [7] empty([0]i32) empty([0]i32) [7] }
entry classes (xs: []i32) =
  let (even, odd) = partition (\x -> x % 2 == 0) xs
  let (twos, threes, rest) = partition2 (\x -> x % 2 == 0) (\x -> x % 3 == 0) xs
  in (filter (> 3) xs, even, odd, twos, threes, rest)

-- ==
-- entry: places
-- input { [2i64, -1i64, 0i64, 3i64] } output { [3, 9, 1] [3, 0, 1] [[3, 0], [0, 0]] [[4, 1], [1, 1]] }
entry places (is: [4]i64) =
  let values = [1i32, 2, 3, 4]
  in ( spread 3 9 is values
     , hist (+) 0 3 is values
     , scatter_2d (replicate 2 [0, 0]) (zip is is) values
     , reduce_by_index_2d (replicate 2 [1, 1]) (+) 0 (zip is is) values
     )

-- ==
-- entry: segments
-- input { [2i64, 0i64, 1i64] }
-- output { [2i64, 0i64, 1i64] [true, false, true] [0i64, 2i64, 2i64] [0i64, 1i64, 0i64] }
entry segments (ns: []i64) = flatmap' (\n -> filter (< n) (iota 4)) ns
