-- ==
-- error: which is not an array

def main (x: (i32, bool)) = x with [] = (3, false)
