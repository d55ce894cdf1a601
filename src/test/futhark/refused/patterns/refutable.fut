-- ==
-- error: does not match `#none`

def force (x: #some i32 | #none) = let #some y = x in y
