// Package roundtrip tests that an engine is the same engine in memory and in
// each of its libraries, and that the kit's engines pass the verifier.
package roundtrip
