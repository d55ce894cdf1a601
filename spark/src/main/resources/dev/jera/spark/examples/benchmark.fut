-- The functions that Benchmark.java also has in Java.

def mix (x: u32) =
  let x = (x ^ (x >> 16)) * 0x7feb352d
  let x = (x ^ (x >> 15)) * 0x846ca68b
  in x ^ (x >> 16)

def uniform (seed: u32) = (f32.u32 (mix seed >> 8) + 0.5) / 16777216

def normal (seed: u32) =
  f32.sqrt (-2 * f32.log (uniform seed)) * f32.cos (2 * f32.pi * uniform (!seed))

-- | What an Asian option pays on one random path.
def payoff (steps: i32) (path: i64) =
  let dt = 1 / f32.i32 steps
  let (_, total) =
    loop (price, total) = (100f32, 0f32) for step < steps do
      let shock = normal (u32.i64 path * u32.i32 steps + u32.i32 step)
      let price = price * f32.exp (0.01 * dt + 0.2 * f32.sqrt dt * shock)
      in (price, total + price)
  in f64.f32 (f32.max 0 (total * dt - 100))

entry heavy (steps: i32) (paths: []i64) = map (payoff steps) paths

entry light (xs: []i64) = map (\x -> 2 * f64.i64 x + 1) xs
