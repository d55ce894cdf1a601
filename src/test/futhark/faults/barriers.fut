-- A thread block's barriers under a branch, and before a jump out of the kernel.
-- ==
-- entry: in_branch after_check
-- compiled random input { [33]i64 [17]i64 } auto output
-- compiled random input { [8]i64 [40]i64 } auto output

entry in_branch [m] (xs: []i64) (ys: [m]i64) =
  let tally = hist (^) 0 m (map (\y -> y % (m + 2) - 1) (scan (+) 0 ys)) (replicate m 1i32)
  in map (\x -> if x & 3 == 1 then reduce_by_index (copy tally) (^) 0 (map (% m) (scan (+) 0 (map (+ x) ys))) tally else replicate m 1) xs

entry after_check [n] (xs: [n]i64) (ys: []i64) =
  map (\y -> reduce_by_index (replicate n (u64.i64 y)) (+) 0 (tabulate n (\i -> i % (n + 2) - 1)) (map u64.i64 xs)) ys
