-- ==
-- error: allows only a `type`

module type Boxed = {type t val one : t}
module Step : Boxed with t = f32 -> f32 = {type^ t = f32 -> f32 def one (x: f32) = x + 1}
module Pair (B: Boxed) = {def count = length [B.one, B.one]}
module Steps = Pair Step
def main = Steps.count
