package main

import "os/exec"

// detach has nothing to do, since a browser has no console.
func detach(*exec.Cmd) {}
