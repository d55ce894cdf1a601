-- Division of 32-bit integers by literals and by arguments, at and beside every kind of multiple.
-- ==
-- entry: unsigned signed
-- random input { [700]u32 } auto output

-- ==
-- entry: given
-- compiled random input { 7i32 [700]u32 } auto output
-- compiled random input { -1i32 [700]u32 } auto output
-- compiled random input { -2147483648i32 [700]u32 } auto output
-- compiled random input { 2147483647i32 [700]u32 } auto output

def near (d: u32) (xs: []u32) =
  let multiples = map (\x -> x - x % d) xs
  in opaque ([0, 1, 0x7fffffff, 0x80000000, 0xffffffff] ++ xs ++ multiples ++ map (\x -> x - 1) multiples ++ map (0 -) multiples)

def both 'a (divide: a -> a) (rest: a -> a) (xs: []a) = map divide xs ++ map rest xs

entry unsigned (xs: []u32) =
  both (/ 4097) (% 4097) (near 4097 xs)
  ++ both (/ 65537) (%% 65537) (near 65537 xs)
  ++ both (// 2147483647) (% 2147483647) (near 2147483647 xs)
  ++ both (/ 3) (% 3) (near 3 xs)
  ++ both (// 100) (%% 100) (near 100 xs)
  ++ both (/ 4095) (% 4095) (near 4095 xs)
  ++ both (/ 4294967291) (% 4294967291) (near 4294967291 xs)

entry signed (xs: []u32) =
  let around d = map i32.u32 (near d xs)
  in both (/ 4097) (% 4097) (around 4097)
     ++ both (// 65537) (%% 65537) (around 65537)
     ++ both (/ 2147483647) (% 2147483647) (around 2147483647)
     ++ both (/ -49) (% -49) (around 49)
     ++ both (/ 7) (% 7) (around 7)
     ++ both (/ 2049) (% 2049) (around 2049)

entry given (d: i32) (xs: []u32) =
  let ys = near (u32.i32 (i32.abs d)) xs
  let zs = map i32.u32 ys
  in (both (/ u32.i32 d) (% u32.i32 d) ys, both (/ d) (% d) zs, both (// d) (%% d) zs)
