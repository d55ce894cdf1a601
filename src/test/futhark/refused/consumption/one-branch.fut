-- ==
-- error: `xs` is used after it is consumed

def main (xs: *[]i32) = let ys = if xs[0] > 0 then xs with [0] = 0 else copy xs in (xs[0], ys)
