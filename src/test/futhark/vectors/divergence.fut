-- Branches and loops on which neighbouring iterations disagree.
-- ==
-- entry: branches nested_loops uneven_counts guarded_loads guarded_division mixed_widths flags clamped reversed gathered
-- random input { [0]i32 } auto output
-- random input { [1]i32 } auto output
-- random input { [7]i32 } auto output
-- random input { [8]i32 } auto output
-- random input { [9]i32 } auto output
-- random input { [15]i32 } auto output
-- random input { [16]i32 } auto output
-- random input { [17]i32 } auto output
-- random input { [33]i32 } auto output
-- random input { [64]i32 } auto output
-- random input { [65]i32 } auto output
-- random input { [1100]i32 } auto output

def collatz (x: i32) = (loop (x, steps) = (1 + (x & 63), 0i32) while x != 1 do (if x & 1 == 0 then x / 2 else 3 * x + 1, steps + 1)).1

entry branches (xs: []i32) =
  map (\x -> if x & 1 == 0 then (if x & 2 == 0 then collatz x else x >> 3) else if x < 0 then -x else collatz (x >> 2)) xs

entry nested_loops (xs: []i32) =
  map (\x -> (loop (sum, k) = (0, x & 7) while k > 0 do (sum + collatz (x + k), k - 1)).0) xs

entry uneven_counts [n] (xs: [n]i32) =
  map2 (\i x -> loop sum = x for j < i % 5 + i64.i32 (x & 3) do sum * 3 + i32.i64 j + xs[j % n]) (iota n) xs

entry guarded_loads [n] (xs: [n]i32) =
  tabulate n (\i -> if xs[i] & 1 == 0 && i + 3 < n then xs[i + 3] else if i >= 2 then xs[i - 2] else 0)

entry guarded_division (xs: []i32) = map (\x -> if x & 3 == 0 then 1 else x / (x & 3) + x %% (x & 3)) xs

entry mixed_widths (xs: []i32) =
  map (\x ->
         let narrow = if u8.i32 x < 100 then u8.i32 x + 200 else 3
         let wide = if narrow > 128 then i64.i32 x * 1000003 else i64.u8 narrow
         in (narrow, wide, if wide < 0 then i16.i64 wide else 1, f64.i64 wide))
      xs
  |> unzip4

entry flags (xs: []i32) =
  map (\x -> (loop (odd, k) = (false, x & 15) while k > 0 do (odd != (k & 2 == 0), k - 1)).0) xs

entry clamped [n] (xs: [n]i32) =
  tabulate n (\i -> xs[i32.max 0 (i32.i64 i - 1)] - xs[i32.min (i32.i64 n - 1) (i32.i64 i + 2)])

entry reversed (xs: []i32) = map2 (-) xs (reverse xs)
entry gathered [n] (xs: [n]i32) = map (\x -> collatz xs[i64.i32 x % n]) xs

-- Gathers that share a check, one that depends on another, and scatters of what is not dropped.
-- ==
-- entry: neighbours
-- random input { [300]u8 [256]f32 [256]u8 } auto output

entry neighbours [n] (links: [n]u8) (weights: []f32) (parents: []u8) =
  let visit link =
    let i = i64.u8 link
    in if link < 40 then (0, 0) else (weights[i] * weights[i64.u8 parents[i]], parents[i])
  let places = map2 (\i link -> if link & 3 == 0 then n - 1 - i else -1) (iota n) links
  in unzip (scatter (replicate n (1, 2)) places (map visit links))
