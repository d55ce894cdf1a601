-- All points of an inner loop write to one element of a small array that the outer point owns.
-- ==
-- entry: summed scattered
-- random input { [1][1]i32 } auto output
-- random input { [3][100]i32 } auto output
-- random input { [70][333]i32 } auto output

entry summed [n] [m] (xss: [n][m]i32) =
  map (\xs ->
         let bins = reduce_by_index [xs[0], 1, 2] (+) 0 (replicate m 1) (map (\x -> x * x + 3) xs)
         in bins[0] ^ bins[1] ^ bins[2])
      xss

entry scattered [n] [m] (xss: [n][m]i32) =
  map (\xs ->
         let cells = scatter [0, 1, 2] (replicate m 2) (replicate m xs[0])
         in cells[1] + cells[2])
      xss
