-- Loops whose interior is freed of clamps, remainders and comparisons keep their edges.

def ramp (n: i64) = tabulate n (\i -> (i * i) % 101)

-- ==
-- entry: clamped wrapped guarded narrow
-- input { 0i64 } auto output
-- input { 1i64 } auto output
-- input { 2i64 } auto output
-- input { 33i64 } auto output
-- input { 1000i64 } auto output

entry clamped (n: i64) =
  let xs = opaque (ramp n)
  let at i = xs[i64.max 0 (i64.min (n - 1) i)]
  in tabulate n (\i -> at (i - 2) + 3 * at i + 5 * at (i + 1))

entry wrapped (n: i64) =
  let xs = opaque (ramp n)
  in tabulate n (\i -> xs[(i - 1) % n] + 3 * xs[(i + 3) % n])

entry guarded (n: i64) =
  let xs = opaque (ramp n)
  in tabulate n (\i -> if i == 0 || i >= n - 1 then -1 else xs[i - 1] * xs[i + 1])

entry narrow (n: i64) =
  let xs = opaque (ramp n)
  in tabulate n (\i -> let j = i32.i64 i + 1 in if j < i32.i64 n then xs[j] else 0)

-- A shift can be of any size, so its edge can be the whole range.
-- ==
-- entry: rotated
-- input { 100i64 7i64 } auto output
-- input { 100i64 -250i64 } auto output
-- input { 100i64 9223372036854775800i64 } auto output

entry rotated (n: i64) (by: i64) =
  let xs = opaque (ramp n)
  in tabulate n (\i -> xs[(i + by) % n])

-- Each window size but the last is compiled in, and then none is.
-- ==
-- entry: windows
-- input { 200i64 [3i64, 5, 3, 2, 40, 5] } auto output

entry windows (n: i64) (widths: []i64) =
  let xs = opaque (ramp n)
  in loop total = 0
     for k in widths do
       total + i64.sum (tabulate (n - k + 1) (\i -> loop s = 0 for j < k do 2 * s % 1000 + xs[i + j]))
