-- A Julia set. Start `bin/example LivePicture`, then change anything here and save.

def c = (-0.8f32, 0.156f32)
def depth = 200i32

def escape (x0: f32) (y0: f32) : i32 =
  let (_, _, steps) =
    loop (x, y, steps) = (x0, y0, 0)
    while steps < depth && x * x + y * y < 4 do
      (x * x - y * y + c.0, 2 * x * y + c.1, steps + 1)
  in steps

def colour (steps: i32) : u32 =
  let shade = f32.sqrt (f32.i32 steps / f32.i32 depth)
  let channel v = u32.f32 (255 * v)
  in (channel (shade * shade) << 16) | (channel shade << 8) | channel (f32.sqrt shade)

-- | Rows of pixels, each 0xRRGGBB.
entry draw (height: i64) (width: i64) : [height][width]u32 =
  let scale = 3.2 / f32.i64 width
  let from_centre size i = f32.i64 (i - size / 2) * scale
  in tabulate_2d height width (\y x -> colour (escape (from_centre width x) (from_centre height y)))
