-- ==
-- error: unknown name `lenght`

def main (xs: []i32) = lenght xs
