-- Sequential loops that become reductions, and their likenesses that must not.
-- ==
-- entry: each_operator narrow nested branches looks_at_itself
-- input { empty([0]i32) } auto output
-- input { [-5, 0, 3] } auto output
-- random input { [20000]i32 } auto output

entry each_operator (xs: []i32) =
  loop (sum, product, least, most, every, some, odd) = (7i64, 3, 99, -99, -2, 64, 1)
  for x in xs do
    (sum - i64.i32 x, (x | 1) * product, i32.min least x, i32.max x most, every & (x | -256), some | (x & 15), odd ^ x)

entry narrow (xs: []i32) =
  loop (a, b, c, d, e) = (200u8, 3u16, -7i8, true, false)
  for x in xs do
    (u8.min a (u8.i32 x | 130), u16.max b (u16.i32 x), i8.max c (i8.i32 x | -128), d && x != 17, e || x == 3)

entry nested (xs: []i32) =
  foldl (\total x -> (loop (t, k) = (total, x & 63) while k > 0 do (t + k, k / 2)).0) 5 xs

entry branches (xs: []i32) =
  if length xs % 2 == 0
  then foldl (\total x -> if x == 0 then total else total + 1000 / x) 1 xs
  else foldr (\x total -> if x < 0 then total - 1 else total + x) 2 xs

entry looks_at_itself (xs: []i32) =
  ( foldl (\a x -> x - a) 1 xs
  , foldl (\a x -> if x < 0 then 0 else a + x) 1 xs
  , foldl (\a x -> i32.max 0 (a + x % 9)) 1 xs
  , foldl (\(a, b) x -> (a + b, b + x)) (1, 2) xs
  )

-- ==
-- entry: bounds
-- input { -3i8 0i16 } output { 10i8 10 }
-- input { 5i8 200i16 } output { 20i8 19910 }

entry bounds (n: i8) (m: i16) =
  (loop a = 10 for i < n do a + i, loop a = 10 for i < m do a + i32.i16 i)

-- ==
-- entry: checked
-- input { 2i64 [4, 5] } output { 9 }
-- input { 3i64 [4, 5] } error: out of bounds

entry checked (n: i64) (xs: []i32) = loop a = 0 for i < n do a + xs[i]
