-- ==
-- error: the sizes `n` and `.*` are not known to be equal

def main [n] (xs: [n]i32) : [n]i32 = loop xs for i < 3 do xs ++ [i]
