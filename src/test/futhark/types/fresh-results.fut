-- Results that may be consumed, and that leave what they came from as it was.
-- ==
-- entry: piped reduced through_module
-- input { [[1, 2]] } output { [9, 2] [[1, 2]] }

def both 'a 'b 'c (f: a -> b, g: a -> c) (x: a) : (b, c) = (f x, g x)

entry piped (rows: [][]i32) =
  let (first, same) = both (\r -> map id r[0], id) rows
  let first[0] = 8
  let again = first |> copy
  let again[0] = first[0] + 1
  in (again, same)

entry reduced [m] (rows: [][m]i32) =
  let last = reduce (\a b -> if b[0] > 0 then b else a) (replicate m 0) rows
  in (last with [0] = 9, rows)

-- Its results are not declared fresh, and `i32` is not.
def shared : []i32 = [1, 2]

module Rows : from_prim with t = [2]i32 = {
  type t = [2]i32
  def row 'a (_: a) : t = shared :> t
  def i8 = row def i16 = row def i32 = row def i64 = row
  def u8 = row def u16 = row def u32 = row def u64 = row
  def f16 = row def f32 = row def f64 = row def bool = row
}

entry through_module (_: [][]i32) = let mine = Rows.i32 0 with [0] = 9 in (mine, [Rows.i32 0])

-- ==
-- entry: generic
-- input { 3f32 } output { 6f32 [3f32] }

module Twice (N: numeric) : {val twice : N.t -> *N.t} = {def twice x = x N.+ x}
module Floats = Twice f32

def none 'a : []a = []
def keep 'a (xs: *[]a) : *[]a = xs

entry generic (x: f32) = (Floats.twice x, keep none ++ [x] ++ keep none)

-- ==
-- entry: global
-- input { 1i64 } output { [3, 4] }

def table = [[1i32, 2], [3, 4]]
entry global (i: i64) = table[i]
