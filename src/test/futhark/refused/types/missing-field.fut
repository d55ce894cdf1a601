-- ==
-- error: field `z` is missing

def origin : {x: f32, z: f32} = {x = 0}
