-- A check that fails in a lane reports the first iteration that fails, and none that is not run.
-- ==
-- entry: indexed
-- input { 40i64 } error: 43

-- ==
-- entry: divided
-- input { 40i64 } error: zero

entry indexed (n: i64) = let xs = opaque (iota n) in map (\x -> xs[if x < 21 then x else 2 * x + 1]) xs
entry divided (n: i64) = map (\x -> 100 / (x - 21)) (opaque (iota n))
