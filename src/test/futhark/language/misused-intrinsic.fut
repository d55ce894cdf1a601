-- ==
-- error: sqrt is not defined on i32
def main (x: i32) = intrinsics.sqrt x
