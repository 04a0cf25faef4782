package packages

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALinuxTagPromisesOnlyWhatIsSure(t *testing.T) {
	for needs, want := range map[string]string{
		"libc.so.6 GLIBC_2.2.5":                    "manylinux_2_17_x86_64",
		"libc.so.6 GLIBC_2.34 GLIBC_2.4 libm.so.6": "manylinux_2_34_x86_64",
		"GLIBC_2.34 GLIBC_ABI_DT_RELR":             "manylinux_2_36_x86_64",
		"libc.so.6 GLIBC_PRIVATE":                  "linux_x86_64",
		"libc.musl-x86_64.so.1":                    "linux_x86_64",
	} {
		assert.Equal(t, want, linuxTag(strings.Fields(needs)), needs)
	}
}
