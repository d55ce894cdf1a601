-- Arrays that loops carry: in place, rebuilt, swapped, kept, growing and strided.
-- ==
-- entry: on_host in_threads
-- random input { 0i32 [3][4]i32 } auto output
-- random input { 1i32 [1][1]i32 } auto output
-- random input { 5i32 [37][9]i32 } auto output

def in_place (k: i32) (xs: []i32) = loop ys = copy xs for i < k do ys with [0] = ys[0] * 3 + i
def rebuilt (k: i32) (xs: []i32) = loop xs for _i < k do map2 (+) xs (reverse xs)

-- Each array is still needed one round after the next has been built.
def lagging (k: i32) (xs: []i32) =
  (loop (new, old) = (xs, xs) for _i < k do (map2 (+) (rotate 1 new) old, new)).1

def sometimes (k: i32) (xs: []i32) = loop xs for i < k do if i % 2 == 0 then map (+ i) xs else xs
def reversing (k: i32) (xs: []i32) = loop xs for _i < k do reverse xs
def growing (k: i32) (xs: []i32) = i32.sum (loop ys = xs for i < k do ys[::2] ++ [i] ++ ys)

def each [m] (k: i32) (xs: [m]i32) : [5][m]i32 =
  [in_place k xs, rebuilt k xs, lagging k xs, sometimes k xs, map (+ growing k xs) (reversing k xs)]

entry on_host (k: i32) (xss: [][]i32) = each k xss[0]
entry in_threads (k: i32) (xss: [][]i32) = map (each k) xss
