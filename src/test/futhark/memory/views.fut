-- Views that pass through branches, calls, reshapes and entry points.
-- ==
-- entry: chosen called flattened row same_twice column_update
-- random input { true [1][1]i32 } auto output
-- random input { true [9][9]i32 } auto output
-- random input { false [20][20]i32 } auto output

#[noinline]
def weigh [n] (xs: [n]i32) = (i32.sum (map2 (*) xs (map i32.i64 (iota n))), xs[::-1])

entry chosen [n] (b: bool) (xss: [n][n]i32) = if b then xss[:, 0] else xss[n - 1]
entry called [n] (b: bool) (xss: [n][n]i32) = weigh (if b then xss[0] else (weigh xss[:, n - 1]).1)
entry flattened [n] (b: bool) (xss: [n][n]i32) = flatten (if b then transpose xss else xss)
entry row [n] (b: bool) (xss: [n][n]i32) = (map (map (+ 1)) xss)[if b then 0 else n - 1]
entry same_twice [n] (b: bool) (xss: [n][n]i32) = let ys = map (+ i32.bool b) xss[0] in (ys, ys, xss)

entry column_update [n] (b: bool) (xss: [n][n]i32) =
  copy xss with [:, i64.bool b % n] = xss[n - 1]
