-- ==
-- error: has existential sizes, but is not declared so

type samples = {rate: i32, data: []f32}
