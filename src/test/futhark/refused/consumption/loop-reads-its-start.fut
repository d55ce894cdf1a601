-- ==
-- error: `xs` is used after it is consumed

def main [n] (xs: *[n]i32) = loop ys = xs for i < n do ys with [i] = xs[n - 1 - i]
