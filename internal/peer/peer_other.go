//go:build !linux && !windows && !darwin && !freebsd

package peer

import "errors"

func credentials(uintptr) (User, error) { return "", errors.ErrUnsupported }
