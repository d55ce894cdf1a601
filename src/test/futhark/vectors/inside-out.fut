-- Nests whose columns go in lanes around their rows, at numbers of rows around a band.
-- ==
-- entry: layer recentred counted
-- random input { [3][9]i64 [20][9]i64 } auto output
-- random input { [128][9]i64 [20][9]i64 } auto output
-- random input { [601][17]i64 [33][17]i64 } auto output

-- ==
-- entry: chained
-- random input { [300][24]i32 [24]i32 } auto output

def dot xs ys = i64.sum (map2 (*) xs ys)

entry layer [k] (points: [][k]i64) (weights: [][k]i64) =
  map (\point -> map (\row -> i64.max 0 (dot row point)) weights) points

-- The second loop over columns reads what the first has written.
entry recentred [k] (points: [][k]i64) (weights: [][k]i64) =
  let both point =
    let centred = map2 (-) point weights[0]
    in (centred, map (\row -> point[0] * dot row centred) weights)
  in unzip (map both points)

-- The loop over rows carries a value that depends on their order.
entry counted [k] (points: [][k]i64) (weights: [][k]i64) =
  let (products, firsts) = unzip (map (\point -> (map (dot point) weights, point[0])) points)
  in (products, scan (+) 0 firsts)

-- The columns need a value that their own row computes, so they stay inside.
entry chained [k] (rows: [][k]i32) (scales: [k]i32) =
  map (\row -> let total = i32.sum row in map2 (\x scale -> x * scale - total) row scales) rows
