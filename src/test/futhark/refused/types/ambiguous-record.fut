-- ==
-- error: this record may have more fields

def norm point = f32.abs point.x
