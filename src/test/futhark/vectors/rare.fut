-- A slow path inside an inner loop must leave alone what the loop carries.
-- ==
-- entry: huge_angles
-- random input { [5]u8 } auto output
-- random input { [70]u8 } auto output
-- random input { [4500]u8 } auto output

entry huge_angles (xs: []u8) =
  map (\x ->
         let angle = f32.u8 x * (if x % 5 == 0 then 1e7 else 0.01)
         let (sum, most, seen) =
           loop (sum, most, seen) = (0, 0, false)
           for k < 40 do
             let y = f32.sin (angle * f32.i64 (k % 3))
             in (sum + y * y, f32.max most y, seen != (k == i64.u8 x))
         in if seen then sum else most + 10)
      xs

-- ==
-- entry: counts
-- input { empty([0]i32) } output { 0i64 0i64 }
-- input { [1, -2, 3, -4, 5, 6, 7, 8, 9, 10, -11, 12, 13, 14, 15, 16, 17, 18, -19] } output { 4i64 10i64 }
-- random input { [100003]i32 } auto output

entry counts (xs: []i32) =
  (i64.sum (map (\x -> i64.bool (x < 0)) xs), i64.sum (map (\x -> i64.bool (x & 1 == 1)) xs))
