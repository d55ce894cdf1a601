-- ==
-- error: is a function, which is not allowed for the elements of an array

def table = [f32.sin, f32.cos]
