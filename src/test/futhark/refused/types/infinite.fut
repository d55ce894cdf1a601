-- ==
-- error: the type would have to contain itself

def nest x = [x, [x]]
