-- Small maps in a loop on the host, on both sides of the length up to which they need no launch.
-- ==
-- entry: rotate_rows
-- random input { [3][0]i32 } auto output
-- random input { [3][1]i32 } auto output
-- random input { [5][16]i32 } auto output
-- random input { [5][17]i32 } auto output

entry rotate_rows [n] [m] (rows: *[n][m]i32) =
  loop rows for i < 2 * n do
    rows with [i % n] = map2 (+) rows[(i + 1) % n] (reverse rows[i % n])

-- ==
-- entry: chase
-- input { [1i64, 2i64, 0i64] 4i64 } output { [1i64, 2i64, 0i64] }
-- input { [1i64, 3i64, 0i64] 4i64 } error: out of bounds

entry chase (links: []i64) (steps: i64) =
  loop links for _i < steps do map (\link -> links[link]) links
