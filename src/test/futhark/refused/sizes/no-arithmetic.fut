-- ==
-- error: the sizes `n \+ 1` and `1 \+ n`

def main [n] (xs: [n]f32) : [n + 1]f32 = [0] ++ xs
