-- A check that fails in a kernel stops the call, and the next call works.

-- ==
-- entry: shifted
-- input { 100000i64 1i64 } error: 100000
-- input { 100000i64 -1i64 } error: -1
-- input { 100000i64 0i64 } output { 4999950000i64 }

entry shifted (n: i64) (by: i64) =
  let xs = opaque (iota n)
  in i64.sum (tabulate n (\i -> xs[i + by]))

-- Threads that wait for the failed part of a scan must stop too.
-- ==
-- entry: scanned
-- input { 300000i64 123456i64 } error: zero
-- input { 300000i64 -1i64 } output { 1i64 }

entry scanned (n: i64) (pole: i64) =
  i64.maximum (opaque (scan (+) 0 (tabulate n (\i -> 1 / (i - pole)))))
