-- Sizes that only seem to vary between points, and several sums of rows in one nest.
-- ==
-- entry: pieces
-- random input { 4i64 [30][24]i32 } auto output
-- random input { 0i64 [0][24]i32 } auto output
-- random input { 0i64 [30][5]i32 } auto output
-- random input { 0i64 [30][24]i32 } error: zero

-- ==
-- entry: sums
-- random input { [70][6]i32 } auto output
-- random input { [0][6]i32 } auto output
-- random input { [70][0]i32 } auto output

entry pieces [n] (width: i64) (xss: [][n]i32) =
  map (\(xs: [n]i32) ->
         if n < 10
         then xs[0]
         else let totals = opaque (tabulate (n / width) (\i -> xs[i * width] + xs[i]))
              in i32.sum (scan (^) 0 totals))
      xss

entry sums [n] (xss: [][n]i32) =
  let (squares, doubled, totals) =
    unzip3 (map (\xs -> (map (\x -> map (* x) xs) xs, map (* 2) xs, i32.sum xs)) xss)
  in ( reduce (map2 (map2 (+))) (replicate n (replicate n 0)) squares
     , i32.maximum totals
     , reduce (map2 i32.max) (replicate n i32.lowest) doubled
     , totals
     )
