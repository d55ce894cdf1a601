-- bin/jera runs this once, to learn which classes belong in Java's AOT cache. It uses most of the
-- language and every kind of kernel.

module mean (number: real) = {
  def of [n] (xs: [n]number.t) = number.(sum xs / i64 n)
}

module mean_f32 = mean f32

type sign = #negative | #positive f32

def classify (x: f32) : sign = if x < 0 then #negative else #positive x

def settle (x: f32) =
  loop {value, steps} = {value = x, steps = 0i32}
  while steps < 20 && value > 0.01 do
    {value = value * f32.sin value ** 2 + f32.exp (-value) / 100, steps = steps + 1}

def main [n] (rounds: i32) (seeds: [n]i32) =
  let size = 64 * n
  let rows = tabulate_2d size size (\i j -> f32.i64 ((i * 31 + j) % 17) + f32.i32 seeds[j % n])
  let product = map (\row -> map (\column -> f32.sum (map2 (*) row column)) (transpose rows)) rows
  let smooth =
    loop grid = product for _round < rounds do
      tabulate_2d size size (\i j -> (grid[i64.max 0 (i - 1), j] + grid[i, (j + 1) % size]) / 2)
  let flat = map (\x -> f32.log x - 8) (flatten smooth)
  let kept = filter (\x -> match classify x case #positive y -> y < 9 case _ -> false) flat
  let steps = map (\x -> (settle x).steps) kept
  let counts = hist (+) 0i32 21 (map i64.i32 steps) (map (const 1) steps)
  let ranks = scatter (replicate 21 0) (reverse (iota 21)) (scan (+) 0 counts)
  let (best, at) = reduce (\a b -> if a.0 >= b.0 then a else b) (f32.lowest, -1) (zip flat (indices flat))
  in (map mean_f32.of smooth[0:4] ++ [best], (copy ranks) with [0] = i32.i64 at, u64.i32 rounds >> 1)
