-- Maps over short rows, which run as one loop only where nothing depends on the row or the column.
-- ==
-- entry: elementwise by_row by_column by_position sliced transposed guarded fields
-- random input { [0][6]i32 } auto output
-- random input { [1][5]i32 } auto output
-- random input { [3][3]i32 } auto output
-- random input { [41][6]i32 } auto output
-- random input { [1500][13]i32 } auto output

entry elementwise [n] [d] (xs: [n][d]i32) = map2 (map2 (\x y -> x * y + (x >> 3))) xs (opaque (map (map (+ 1)) xs))

entry by_row [n] [d] (xs: [n][d]i32) = map (\row -> map (* row[0]) row) xs

entry by_column [n] [d] (xs: [n][d]i32) = map (map2 (^) (opaque (map i32.i64 (iota d)))) xs

entry by_position [n] [d] (xs: [n][d]i32) = tabulate_2d n d (\i j -> xs[i, j] + i32.i64 (i * d + 2 * j))

entry sliced [n] [d] (xs: [n][d]i32) = map (map (* 3)) xs[:, 1:]

entry transposed [n] [d] (xs: [n][d]i32) = map (map (* 3)) (transpose (opaque (copy (transpose xs))))

entry guarded [n] [d] (xs: [n][d]i32) = map (map (\x -> if x & 3 == 0 then x else 100 / (x & 3))) xs

entry fields [n] [d] (xs: [n][d]i32) = map (\r -> [r[0], r[1], r[2], r[0] + 1, r[1] + 1, 5]) xs
