-- ==
-- error: cannot consume `.*`, which may share memory with `ys`

def main [n] (xs: *[n]i32) (ys: [n]i32) = loop (a, b) = (xs, ys) for i < n do (b, a with [i] = 0)
