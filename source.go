// Package gkekit is a toolkit for shipping Go (baduk) engines as libraries.
// Engine authors start at package gkeabi, and host authors at package host.
package gkekit

import "embed"

// Source is the part of the kit that other programs build on. The module is not
// published, so gke carries this copy for new projects and to build runners.
// With it comes gke itself, which a project's workflow installs from there.
//
//go:embed go.mod go.sum LICENSE source.go
//go:embed all:cmd engine gkeabi goban host include internal toolchain gnulink/gtpengine gnulink/guest
//go:embed bindings/js/package.json bindings/js/gkerun.js bindings/js/src
//go:embed refengine/*.go refengine/internal refengine/dll refengine/neural
var Source embed.FS
