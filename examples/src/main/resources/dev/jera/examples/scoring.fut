-- Scores a request with a neural network that has one hidden layer.

import "layers"

-- | A number from 0 to 1.
entry score [inputs] [hidden]
            (first: [hidden][inputs]f32)
            (second: [hidden]f32)
            (features: [inputs]f32) : f32 =
  sigmoid (dot second (map (\weights -> relu (dot weights features)) first))
