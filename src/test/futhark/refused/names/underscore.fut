-- ==
-- error: `_scale` cannot be used

def main (_scale: f32) = 2 * _scale
