-- The elementary functions in kernels, with rare arguments among ordinary ones.
-- ==
-- entry: single double half
-- random input { [1]f32 } auto output
-- random input { [67]f32 } auto output

module sampler (R: real) = {
  def sample (us: []f32) =
    let xs = map2 (\i u -> R.f32 (if i % 13 == 5 then u * 1e22 else 8 * u - 4)) (indices us) us
    in [ map R.exp xs
       , map R.log xs
       , map R.sin xs
       , map (\x -> R.(cos x + i32 2 * sin x)) xs
       , map (\x -> R.(abs x ** f32 0.3)) xs
       , map R.tanh xs
       , map R.atan xs
       , map R.erfc xs
       , map (\x -> R.(lgamma (abs x))) xs
       ]
}

module single_sampler = sampler f32
module double_sampler = sampler f64
module half_sampler = sampler f16

entry single us = single_sampler.sample us
entry double us = double_sampler.sample us
entry half us = half_sampler.sample us
