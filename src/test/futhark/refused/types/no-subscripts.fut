-- ==
-- error: which is not an array

def main (x: i32) = x[]
