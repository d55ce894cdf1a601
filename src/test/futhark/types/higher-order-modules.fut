module type number = { type t val one : t val add : t -> t -> t val show : t -> i32 }
module type wrapper = number -> number

module paired (N: number) = {
  type t = (N.t, N.t)
  def one = (N.one, N.one)
  def add ((a, b): t) ((c, d): t) = (N.add a c, N.add b d)
  def show ((a, b): t) = N.show a + N.show b
}

module twice (W: wrapper) (N: number) = W (W N)
module int = { type t = i32 def one = 1i32 def add = (i32.+) def show (x: t) = x }
module four = twice paired int
module sixteen = twice (twice paired) int

-- ==
-- input { } output { 8 16 }
def main = (four.(show (add one one)), sixteen.show sixteen.one)
