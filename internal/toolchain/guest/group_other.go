//go:build !linux

package guest

import "os/exec"

func inGroup(*exec.Cmd) {}
