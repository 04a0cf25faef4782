// Package compat tests that any version of a host links with any version of an
// engine.
//
// v1/gke.h is the header as it was first released. Never edit it: libraries
// and hosts built from it are in use.
package compat
