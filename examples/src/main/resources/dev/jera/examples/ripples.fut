-- Waves on a pond: the wave equation on a square grid whose edges reflect.

-- | The water's height now and one step ago.
type~ pond = ?[n].{now: [n][n]f32, before: [n][n]f32}

-- | A still pond into which two drops have just fallen.
entry drops (n: i64) : pond =
  let drop y x at_y at_x =
    let (dy, dx) = (f32.i64 y - at_y * f32.i64 n, f32.i64 x - at_x * f32.i64 n)
    in f32.exp (-(dy * dy + dx * dx) / 20)
  let now = tabulate_2d n n (\y x -> drop y x 0.4 0.35 + drop y x 0.65 0.6)
  in {now, before = now}

def step [n] (now: [n][n]f32, before: [n][n]f32) =
  let at y x = now[i64.max 0 (i64.min (n - 1) y), i64.max 0 (i64.min (n - 1) x)]
  let next y x =
    let pull = at (y - 1) x + at (y + 1) x + at y (x - 1) + at y (x + 1) - 4 * at y x
    in 2 * at y x - before[y, x] + 0.25 * pull
  in (tabulate_2d n n next, now)

entry advance (steps: i32) (water: pond) : pond =
  let (now, before) = iterate steps step (water.now, water.before)
  in {now, before}

-- | Rows of pixels, each 0xRRGGBB.
entry pixels (water: pond) : [][]u32 =
  let colour height =
    let light = u32.f32 (255 * f32.max 0 (f32.min 1 (0.5 + 6 * height)))
    in (light / 3 << 16) | (light * 3 / 4 << 8) | (128 + light / 2)
  in map (map colour) water.now
