-- ==
-- error: values of type `t` cannot be compared

def same 't (xs: []t) = xs[0] == xs[1]
