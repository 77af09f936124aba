package js

import (
	"crypto/sha256"
	"math/rand/v2"
)

// Random stands in for Math.random, with draws that repeat for the same seed.
func Random(seed string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))) }
