// Package include holds the gke interface for C and Pascal programs.
//
// The shim imports it for two side effects of embedding: go mod vendor keeps
// the header, and an edit to the header rebuilds the shim.
package include

import _ "embed" // for the header

// Header is the text of gke.h.
//
//go:embed gke.h
var Header string
