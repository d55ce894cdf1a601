-- ==
-- error: this empty array needs the size `.*` before it is computed

def main (xs: []i32) = let none = [] in none ++ [filter (> 0) xs]
