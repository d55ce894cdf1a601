-- ==
-- error: this sum may have more constructors

def wrap (x: i32) = #some x
