-- Loops that a bound divides in two, checks that leave a loop, and state that a branch may keep.
-- ==
-- entry: shifted between
-- compiled random input { 0i64 [300]i32 } auto output
-- compiled random input { 37i64 [300]i32 } auto output
-- compiled random input { 299i64 [300]i32 } auto output
-- compiled random input { 900i64 [300]i32 } auto output

-- ==
-- entry: padded
-- input { 9i32 [2, 0, 1] [1, 0, 12] [5, 6, 7, 8, 9, 10, 11, 12, 13, 14] }
-- output { [5, 6, 7, 8, 9, 10, 11, 12, 13, 5, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] }
-- input { 9i32 [0, 3] [1, 0, 12] [5, 6, 7, 8, 9, 10, 11, 12, 13, 14] } error: index 3
-- input { 9i32 empty([0]i32) empty([0]i32) empty([0]i32) } output { empty([0]i32) }

-- ==
-- entry: exchanged searched
-- random input { [70]i32 [19]i32 } auto output

entry shifted [n] (k: i64) (xs: [n]i32) = tabulate n (\i -> if i < k then xs[i] else xs[i] + xs[i - k])

entry between [n] (k: i64) (xs: [n]i32) =
  let half = opaque (k / 2)
  in tabulate n (\i -> if i < half then 0 else if i < k then xs[i - half] else xs[i - k] * 2)

entry padded (width: i32) (rows: []i32) (lengths: []i32) (xs: []i32) =
  tabulate (i64.i32 width * length rows)
           (\i ->
              let (row, column) = (i32.i64 i / width, i32.i64 i % width)
              in if column < lengths[rows[row]] then xs[column] else -1)

entry exchanged (xs: []i32) (ys: []i32) =
  unzip3 (map (\x ->
                 loop (a, b, c) = (x, 1, 2) for y in ys do
                   if (a ^ y) & 1 == 0 then (b, a, c) else if y & 2 == 0 then (a, b, c) else (a / 7, c / 3, a + b))
              xs)

entry searched [n] (xs: []i32) (ys: [n]i32) =
  let sorted = scan (+) 0 (map (& 0xff) ys)
  let search x =
    loop (low, high) = (0, n) while low < high do
      let middle = (low + high) / 2
      in if sorted[middle] < x & 0xfff then (middle + 1, high) else (low, middle)
  in map (search >-> (.0)) xs
