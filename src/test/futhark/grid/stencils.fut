-- Several points to a thread, with clamps and remainders that knowing the sizes removes.
-- ==
-- entry: clamped wrapped window flipped
-- compiled random input { [70][256]u8 } auto output
-- compiled random input { [67][131]u8 } auto output

entry clamped [h] [w] (cells: [h][w]u8) =
  let at y x = i32.u8 cells[i64.max 0 (i64.min (h - 1) y), i64.max 0 (i64.min (w - 1) x)]
  in tabulate_2d h w (\y x -> at (y - 1) x + 2 * at (y + 1) x + 3 * at y (x - 1) + 5 * at y (x + 1))

entry wrapped [h] [w] (cells: [h][w]u8) =
  tabulate_2d h w (\y x -> cells[(y - 1) % h, (x + 1) % w] + 3 * cells[y, (x - 1) % w] > cells[y, x])

entry window [h] [w] (cells: [h][w]u8) =
  let k = h % 4
  in tabulate_2d (h - k) (w - k) (\y x -> loop sum = 0 for i < k do sum * 3 + i16.u8 cells[y + i, x + k - i])

entry flipped (cells: [][]u8) = transpose cells

-- Points that loop for a while of their own, and points that fill an array from a slice of any length.
-- ==
-- entry: unequal
-- random input { 13i64 21i64 [40]u8 } auto output

entry unequal (n: i64) (m: i64) (bytes: []u8) =
  let steps i j = (loop (x, k) = (i * m + j + 1, 0i32) while x > 1 do (x / 2, k + 1)).1
  let padded i = let block = replicate 16 1u8 with [:i] = bytes[i:2 * i] in block[i / 2] + block[i]
  in (tabulate_2d n m steps, tabulate n padded)
