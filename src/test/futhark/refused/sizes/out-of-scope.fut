-- ==
-- error: `half` would be used outside its scope

def main (n: i64) (xs: []i32) = let half = n / 2 in zip xs (iota half)
