-- | What every program has in scope.
--
-- Definitions in the prelude spell out their parameter and result types, which lets the checker
-- skip the bodies that a program does not reach. Here alone, `#[unsafe]` is trusted.

open import "soacs"
open import "array"
open import "math"
open import "functional"
open import "ad"

def r32 (x: i32) : f32 = intrinsics.convert x
def t32 (x: f32) : i32 = intrinsics.convert x
def r64 (x: i32) : f64 = intrinsics.convert x
def t64 (x: f64) : i32 = intrinsics.convert x

def not (x: bool) : bool = !x

-- | The same value, about which the optimiser knows nothing.
def opaque 't (x: t) : t = intrinsics.opaque x

def trace 't (x: t) : t = #[trace] x
def break 't (x: t) : t = #[break] x
