-- A local function takes arrays of any size, even with no types written.
-- ==
-- input { 3i64 } output { 6i64 8i64 }
def main (n: i64) =
  let twice xs = xs ++ xs
  let same xs = xs
  let m = n + 1
  in (length (twice (same (iota n))), length (twice (same (iota m))))
