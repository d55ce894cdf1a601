-- The result could be the fallback, so it is no fresher than that.
-- ==
-- error: cannot consume

def or_else 'a 'b (ok: bool) (make: a -> b) (x: a) (fallback: b) : b = if ok then make x else fallback
def main [n] (xs: [n]i32) = or_else (n > 1) copy xs xs with [0] = 5
