-- ==
-- entry: ends
-- input { [1, 2, 3] } output { 1 3 [2, 3] [1, 2] [1, 2] [3] false }
-- input { [1] } error: out of bounds
entry ends (xs: []i32) = (head xs, last xs, tail xs, init xs, take 2 xs, drop 2 xs, null xs)

-- ==
-- entry: turns
-- input { [1, 2, 3] 4i64 } output { [2, 3, 1] [3, 2, 1] }
-- input { [1, 2, 3] -1i64 } output { [3, 1, 2] [3, 2, 1] }
-- input { empty([0]i32) 1i64 } output { empty([0]i32) empty([0]i32) }
entry turns (xs: []i32) k = (rotate k xs, reverse xs)

-- ==
-- entry: shapes
-- input { [[[1, 2], [3, 4], [5, 6]]] } output { [1, 2, 3, 4, 5, 6] [[[1, 3, 5], [2, 4, 6]]] true }
entry shapes (cube: [][][]i32) =
  (flatten_3d cube, manifest (map transpose cube), unflatten_3d (flatten_3d cube) == cube)

-- ==
-- entry: halves
-- input { [1] [2, 3] } output { [1] [2, 3] }
entry halves (xs: []i32) (ys: []i32) = split (xs ++ ys)

-- ==
-- entry: folds
-- input { [1, 2, 3] } output { 123 321 40 }
entry folds (xs: []i32) =
  (foldl (\a x -> a * 10 + x) 0 xs, foldr (\x a -> a * 10 + x) 0 xs, iterate 3 (* 2) 5i32)

-- ==
-- entry: zips
-- input { [1, 2] } output { [1, 2] [2, 3] [1, 2] [2, 1] [1, 2] }
entry zips (xs: []i32) = unzip5 (zip5 xs (map (+ 1) xs) xs (reverse xs) xs)

-- ==
-- entry: windows
-- input { [0, 1, 2, 3, 4, 5] 1i64 } output { [[1, 2], [4, 5]] [1, 2, 2, 4, 5, 5] }
-- input { [0, 1, 2, 3, 4, 5] 2i64 } error: index 6 is out of bounds
entry windows (xs: []i32) offset =
  let window = intrinsics.flat_index_2d xs offset 2 3 2 1
  in (window, intrinsics.flat_update_2d (copy xs) 0 3 1 window)
