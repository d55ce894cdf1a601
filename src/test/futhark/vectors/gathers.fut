-- Accesses that go lane by lane, with arithmetic, checks and masks around them.
-- ==
-- entry: between dependent masked scattered
-- random input { [1]u32 } auto output
-- random input { [15]u32 } auto output
-- random input { [200]u32 } auto output
-- random input { [5000]u32 } auto output

def place [n] (_: [n]u32) (x: u32) = i64.u32 x % n

entry between [n] (xs: [n]u32) =
  map (\x ->
         let a = xs[place xs x]
         let early = x * 3 + 1
         let late = a ^ early
         let b = xs[place xs early]
         let c = xs[n - 1 - place xs x]
         in late + b * c)
      xs

entry dependent (xs: []u32) =
  map (\x ->
         let a = xs[place xs x]
         let b = xs[place xs (a * 7 + x)]
         in a - b + xs[place xs (x >> 3)])
      xs

-- Lanes that do not run hold indices that are far out of range.
entry masked [n] (xs: [n]u32) =
  map (\x ->
         let i = if x & 3 == 0 then place xs x else i64.u32 x << 20
         in if i < n && x > 9 && x & 3 == 0 then xs[i] + xs[i / 2] else x)
      xs

entry scattered [n] (xs: [n]u32) =
  scatter (replicate (2 * n) 0) (map2 (\i x -> if x & 1 == 0 then 2 * (n - i) - 1 else -1) (iota n) xs) xs

-- ==
-- entry: ragged
-- random input { [3]u32 } auto output
-- random input { [150]u32 } auto output

entry ragged [n] (xs: [n]u32) =
  map (\x ->
         let from = place xs x
         let count = i64.min (n - from) (i64.u32 x & 7)
         let block = replicate 8 1 with [0:count] = xs[from:from + count]
         in loop h = 0u32 for round < 2000 do (h ^ block[round % 8]) * 31 + (h >> 9))
      xs

-- ==
-- entry: second_fails
-- input { 64i64 } error: 121

entry second_fails (n: i64) =
  let xs = opaque (iota n)
  in map (\x -> let a = xs[n - 1 - x] * 2 in a + xs[if x < 21 then x / 2 else 100 + x]) xs
