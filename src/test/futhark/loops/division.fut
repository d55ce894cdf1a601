-- Division by a value that the loop does not change is exact for every sign and size.
-- ==
-- entry: signed
-- input { [0i64, 7, -7, 9223372036854775807, -9223372036854775808] 1i64 } auto output
-- input { [0i64, 7, -7, 9223372036854775807, -9223372036854775808] 3i64 } auto output
-- input { [0i64, 7, -7, 9223372036854775807, -9223372036854775808] 1000003i64 } auto output
-- input { [0i64, 7, -7, 9223372036854775807, -9223372036854775808] -5i64 } auto output
-- input { [0i64, 7, -7, 9223372036854775807, -9223372036854775808] 9223372036854775807i64 } auto output
-- input { [1i64] 0i64 } error: zero
-- input { empty([0]i64) 0i64 } auto output

entry signed (xs: []i64) (d: i64) =
  (map (/ d) xs, map (% d) xs, map (// d) xs, map (%% d) xs)

-- ==
-- entry: unsigned
-- input { [0u64, 7, 18446744073709551615] 10u64 } auto output
-- input { [0u64, 7, 18446744073709551615] 18446744073709551615u64 } auto output
-- input { [0u64, 7, 18446744073709551615] 1000003u64 } auto output

entry unsigned (xs: []u64) (d: u64) =
  (map (/ d) xs, map (% d) xs, map (\x -> u32.u64 x % u32.u64 d) xs)

-- Narrow values over literals.
-- ==
-- entry: literals
-- input { [0u32, 2, 65536, 65537, 4294967294, 4294967295] }
-- output { [0u32, 2, 65536, 0, 65536, 0] [0u32, 0, 21845, 21845, 1431655764, 1431655765] [0u8, 2, 0, 1, 2, 3] }

entry literals (xs: []u32) = (map (% 65537) xs, map (/ 3) xs, map (\x -> u8.u32 x % 7) xs)

-- A division that leaves its loop fails only if the loop would have reached it.
-- ==
-- entry: invariant
-- input { [1, 2, 3] 7 2 } output { [4, 5, 6] [0, 0, 3] }
-- input { empty([0]i32) 7 0 } output { empty([0]i32) empty([0]i32) }
-- input { [1] 7 0 } error: division by zero

entry invariant (xs: []i32) (a: i32) (d: i32) =
  (map (\x -> x + a / d) xs, map (\x -> if x > 2 then a / (d * d - 2) else 0) xs)

-- ==
-- entry: guarded
-- input { [1, 2] 7 0 } output { [1, 2] }
-- input { [1, 3] 7 2 } output { [1, 1] }
-- input { [1, 3] 7 0 } error: division by zero

entry guarded (xs: []i32) (a: i32) (d: i32) = map (\x -> if x > 2 then a % d else x) xs
