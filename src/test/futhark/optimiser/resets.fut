-- Scans over several chunks, whose flags are dense, rare, or only where a chunk ends.
-- ==
-- entry: sums negated_flag two_scans no_reset
-- random input { 1i64 [60000]i32 } auto output
-- random input { 37i64 [60000]i32 } auto output
-- random input { 64i64 [60000]i32 } auto output
-- random input { 1999i64 [60000]i32 } auto output
-- random input { 100000i64 [60000]i32 } auto output

def flags (period: i64) (n: i64) = tabulate n (\i -> i % period == period - 1)

def segmented 't (op: t -> t -> t) (neutral: t) (flags: []bool) (xs: []t) =
  zip flags xs
  |> scan (\(f, x) (g, y) -> (f || g, if g then y else op x y)) (false, neutral)
  |> map (.1)

entry sums [n] (period: i64) (xs: [n]i32) = segmented (+) 0 (flags period n) xs

entry negated_flag [n] (period: i64) (xs: [n]i32) =
  unzip (scan (\(f, x) (g, y) -> (!(!f && !g), if !g then x ^ y else y))
              (false, 0)
              (zip (flags period n) xs))

entry two_scans [n] (period: i64) (xs: [n]i32) =
  ( segmented (+) 0 (flags period n) xs
  , segmented i32.max i32.lowest (flags (period + 2) n) xs
  )

-- The flag restarts the sum but not the count, so what comes before it still matters.
entry no_reset [n] (period: i64) (xs: [n]i32) =
  unzip3 (scan (\(f, x, a) (g, y, b) -> (f || g, if g then y else x + y, if f || g then a + b else b + a))
               (false, 0, 0i32)
               (zip3 (flags period n) xs xs))

-- ==
-- entry: first_failure
-- input { 60000i64 } error: 1007

entry first_failure (n: i64) =
  let small = [1, 2, 3, 4, 5, 6, 7, 8i32]
  let term i = if i < 7 then 0 else small[i + 1000]
  in last (segmented (+) 0 (flags 3 n) (tabulate n term))
