-- ==
-- error: the sizes `n` and `m` are not known to be equal

def main [n] [m] (xs: [n]f32) (ys: [m]f32) = map2 (+) xs ys
