-- Elements that lie two, three or four apart, read and written at every width.
-- ==
-- entry: pairs triples quadruples guarded windows rotated partly_written
-- random input { [0]i32 } auto output
-- random input { [23]i32 } auto output
-- random input { [96]i32 } auto output
-- random input { [397]i32 } auto output
-- random input { [20011]i32 } auto output

def last_of_each 't [n] (step: i64) (xs: [n]t) = tabulate (n / step) (\i -> xs[step * i + step - 1])

def every_width [n] (step: i64) (xs: [n]i32) =
  ( last_of_each step (opaque (map u8.i32 xs))
  , last_of_each step (opaque (map i16.i32 xs))
  , last_of_each step xs
  , last_of_each step (opaque (map f64.i32 xs))
  , last_of_each step (opaque (map (< 0) xs))
  )

entry pairs xs = every_width 2 xs

entry triples xs = every_width 3 xs

entry quadruples xs = every_width 4 xs

-- The last lanes would read beyond the array.
entry guarded [n] (xs: [n]i32) = tabulate n (\i -> if 3 * i + 1 < n && xs[i] & 1 == 0 then xs[3 * i + 1] else 7)

entry windows [n] (xs: [n]i32) =
  tabulate (i64.max 0 (n / 2 - 4)) (\i -> loop sum = 0 for k < 7 do 3 * sum + xs[2 * i + k])

entry rotated [n] (xs: [n]i32) =
  ( map (\x -> [x + 1, x * 3]) xs
  , map (\x -> [u8.i32 x, u8.i32 (x >> 8), u8.i32 (x >> 16)]) xs
  , map (\x -> [i64.i32 x, 2, i64.i32 (x >> 3)]) xs
  , map (\x -> [x < 0, x & 1 == 0, true, x > 9]) xs
  , map (\row -> [row[2], row[0], row[3], row[1]]) (unflatten (take (n / 4 * 4) xs))
  )

entry partly_written [n] (xs: [n]i32) =
  map (\x -> (replicate 3 x) with [i64.i32 x % 3] = 0) xs
