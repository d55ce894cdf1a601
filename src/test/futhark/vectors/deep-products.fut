-- Products too deep for the cache, with other operators and with work before and after.
-- ==
-- entry: plain gram shortest scaled pair carried
-- random input { [17][4100]i32 [4100][19]i32 } auto output

-- ==
-- entry: batched
-- random input { [2][9][4200]i64 [2][10][4200]i64 } auto output

def each_pair f as bs = map (\a -> map (f a) bs) as

def dot xs ys = i32.sum (map2 (*) xs ys)

entry plain [k] (a: [][k]i32) (b: [k][]i32) = each_pair dot a (transpose b)

entry gram [k] (_: [][k]i32) (b: [k][]i32) = each_pair dot (transpose b) (transpose b)

entry shortest [k] (a: [][k]i32) (b: [k][]i32) =
  each_pair (\xs ys -> i32.minimum (map2 (+) xs ys)) a (transpose b)

entry scaled [k] (a: [][k]i32) (b: [k][]i32) =
  each_pair (\xs ys -> let s = xs[0] ^ ys[1] in s - i32.sum (map2 (\x y -> s * x * y) xs ys))
            a
            (transpose b)

entry pair [k] (a: [][k]i32) (b: [k][]i32) =
  let both xs ys = (dot xs ys, or (map2 (\x y -> x % 9000 == y % 9000) xs ys))
  in unzip (map unzip (each_pair both a (transpose b)))

-- Each step depends on its place and on all before.
entry carried [k] (a: [][k]i32) (b: [k][]i32) =
  each_pair (\xs ys -> loop h = xs[2] for i < k do 31 * h + xs[i] * ys[i] + i32.i64 i)
            a
            (transpose b)

entry batched [n] [k] (as: [n][][k]i64) (bs: [n][][k]i64) =
  map2 (each_pair (\xs ys -> i64.sum (map2 (*) xs ys))) as bs
