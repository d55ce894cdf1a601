-- ==
-- error: `swap` cannot be polymorphic

entry swap (x, y) = (y, x)
