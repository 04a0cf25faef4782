package gtpengine

import "syscall"

// No process starts here, but an engine that speaks GTP within the library runs.
func familyAttributes() *syscall.SysProcAttr { return nil }
