-- ==
-- error: gives a function, so it must not consume anything

def main (xs: *[]i32) = let put = scatter xs [0] in (put [1], put [2])
