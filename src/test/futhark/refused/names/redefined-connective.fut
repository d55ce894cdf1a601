-- ==
-- error: cannot be redefined

def (a: i32) || (b: i32) = a | b
