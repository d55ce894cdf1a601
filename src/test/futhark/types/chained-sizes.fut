-- Each size mentions an array whose own size mentions the one before.
-- ==
-- entry: fields
-- input { "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,rest" } output { [114u8, 101u8, 115u8, 116u8] }

def find (c: u8) (text: []u8) = loop i = 0 while i < length text && text[i] != c do i + 1
def after text = drop (find ',' text + 1) text

entry fields (s: []u8) =
  let s = after s let s = after s let s = after s let s = after s
  let s = after s let s = after s let s = after s let s = after s
  let s = after s let s = after s let s = after s let s = after s
  let s = after s let s = after s let s = after s let s = after s
  in s

-- The loop's body shows that the lambda's rows have `n` elements.
-- ==
-- entry: tied
-- input { [[1, 2], [3, 4]] } output { [[3, 4], [5, 6]] }

entry tied [n] (rows: [][n]i32) =
  map (\row -> (loop (a, b) = (row, replicate n 1) for _i < 2 do (map2 (+) a b, b)).0) rows

-- ==
-- entry: column
-- input { [1, 2, 3, 4] } output { [[1, 0], [3, 0]] }
-- input { [1, 2, 3, 4, 5] } error: .

entry column (xs: []i32) = replicate 2 [0, 0] with [:, 0] = xs[::2]

-- ==
-- entry: empty_rows
-- input { [empty([0]i32), empty([0]i32)] } output { 2i64 }

entry empty_rows (rows: [][]i32) = length rows
