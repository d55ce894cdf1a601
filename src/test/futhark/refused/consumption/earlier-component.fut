-- ==
-- error: `xs` is used after it is consumed

def main (xs: *[]i32) = (xs, xs with [0] = 1)
