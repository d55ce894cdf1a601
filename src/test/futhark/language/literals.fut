-- ==
-- entry: whole
-- input { } output { [1000000, 255, 5, 1994, 97, 10, 955] }
entry whole : []i32 = [1_000_000, 0xF_f, 0b101, 0rMCMXCIV, 'a', '\n', 'λ']

-- ==
-- entry: fractional
-- input { } output { [0.25, 1500.0, 0.015, 15.5, 3.0] }
entry fractional : []f64 = [0.25, 1.5e3, 15E-3, 0x1.fp3, 3]

-- ==
-- entry: extremes
-- input { } output { -128i8 18446744073709551615u64 0.5f16 }
entry extremes = (-128i8, 0xffff_ffff_ffff_ffffu64, 0.5f16)

-- ==
-- entry: text
-- input { } output { [97u8, 34u8, 195u8, 169u8] empty([0]u8) }
entry text = ("a\"é", "")
