-- A check that fails in a kernel stops the call, wherever other threads are waiting.
-- ==
-- entry: in_map in_reduction in_scan in_block under_lock before_more
-- input { 20000i64 } error: index -7 

def value (i: i64) = [3i64, 1, 2][if i == 9001 then -7 else i % 3]

entry in_map (n: i64) = tabulate n value
entry in_reduction (n: i64) = i64.sum (tabulate n value)
entry in_scan (n: i64) = scan (+) 0 (tabulate n value)

entry in_block (n: i64) =
  tabulate (n / 200) (\row -> scan (+) 0 (reverse (scan (+) 0 (tabulate 200 (\i -> value (row * 200 + i))))))

entry under_lock (n: i64) =
  let join (a: i8, i: i64, k: i64) (b, j, l) = (a + b * i8.i64 (value j), i64.min i j, k + l)
  in (hist join (0, 0, 0) n (map (% 500) (iota n)) (map (\i -> (1, i, i)) (iota n)))[0].0

-- The later kernel would loop for ever on anything but what the first should have written.
entry before_more (n: i64) = map (\x -> loop x while x != 0 do x - 1) (opaque (tabulate n value))
