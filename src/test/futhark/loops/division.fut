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
