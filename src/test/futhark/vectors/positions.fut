-- Indices that loops carry, which lanes hold in 32 bits where they can.
-- ==
-- entry: least first_match last_match starts nearest
-- random input { [0]i32 } auto output
-- random input { [7]i32 } auto output
-- random input { [33]i32 } auto output
-- random input { [70001]i32 } auto output

-- ==
-- entry: with_default
-- input { 5i64 [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2] }
-- output { [3i64, 5i64, 3i64, 5i64, 3i64, 5i64, 3i64, 5i64, 3i64, 3i64, 3i64, 5i64, 5i64, 5i64, 5i64, 3i64, 3i64] }

-- ==
-- entry: far_default
-- input { 2147483647i64 40i64 } output { 42949672940i64 }
-- input { -2147483648i64 40i64 } output { -42949672960i64 }
-- input { 4294967297i64 40i64 } output { 85899345940i64 }

entry least [n] (xs: [n]i32) =
  reduce_comm (\(a, i) (b, j) -> if a < b || (a == b && i < j) then (a, i) else (b, j))
              (f32.inf, n)
              (zip (map (\x -> f32.i32 (x % 1000)) xs) (iota n))

entry first_match [n] (xs: [n]i32) =
  i64.minimum (map2 (\i x -> if x % 5000 == 4999 then i else i64.highest) (iota n) xs)

entry last_match [n] (xs: [n]i32) =
  i64.maximum (map2 (\i x -> if x % 5000 == 4999 then i else i64.lowest) (iota n) xs)

entry starts [n] (xs: [n]i32) =
  scan i64.max i64.lowest (map2 (\i x -> if x % 11 == 0 then i else i64.lowest) (iota n) xs)

entry nearest [n] (xs: [n]i32) =
  let centres = map (% 100) (take (i64.min n 9) xs)
  let closer x (best, at) j =
    let distance = i32.abs (x % 100 - centres[j])
    in if distance < best then (distance, j) else (best, at)
  in map (\x -> (loop state = (20, -1) for j < length centres do closer x state j).1) xs

def last_below (default: i64) (limit: i64) (xs: []i32) (x: i32) =
  loop found = default for j < limit do if xs[j] < x && x < 6 then j else found

entry with_default (default: i64) (xs: []i32) = map (last_below default 4 xs) xs

-- Half of the points find index 0, and the others keep a default that does not fit in 32 bits.
entry far_default (default: i64) (n: i64) =
  let xs = tabulate n (\i -> i32.i64 i % 2)
  in i64.sum (map (last_below default (n / 40) xs) xs)

def depth (i: i64) : i64 = if i <= 0 then 0 else 1 + depth (i / 2)

-- ==
-- entry: passed_to_a_call
-- random input { [300]i32 } auto output

entry passed_to_a_call [n] (xs: [n]i32) =
  ( i64.maximum (map2 (\i x -> if x % 3 == 0 then i else -1) (iota n) xs)
  , tabulate n depth
  )
