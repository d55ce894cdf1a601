-- ==
-- error: `i32.abs` takes 1 argument, so this is one too many

def main (x: i32) = i32.abs x x
