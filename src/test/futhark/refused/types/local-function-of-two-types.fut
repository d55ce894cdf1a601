-- ==
-- error: argument 1 of `pair` should be `i32`, but is `bool`

def main (x: i32) = let pair y = (y, y) in (pair x, pair true)
