package gnugo

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestAWrongPathIsAnError(t *testing.T) {
	t.Setenv("GKE_CACHE", t.TempDir())
	t.Setenv(sourceVariable, "source_test.go")
	_, err := Archive(t.Context())
	assert.ErrorContains(t, err, "source_test.go: its SHA-256 is")
	assert.ErrorContains(t, err, sourceVariable)
}

func TestSourceLines(t *testing.T) {
	assert.Equal(t, []string{
		"deb-src http://mirror.example/debian/ bookworm main",
		"deb-src http://mirror.example/ubuntu/ noble universe",
	}, sourceLines(`http://mirror.example/debian/ bookworm main
http://mirror.example/debian/ bookworm main
http://mirror.example/debian/ bookworm contrib
http://mirror.example/debian/ bookworm-updates main
http://mirror.example/debian-security/ bookworm-security main
https://vendor.example/apt/ stable main
http://mirror.example/ubuntu/ noble main
http://mirror.example/ubuntu/ noble universe
file:/flat/ ./
`))
}

func TestBuildOutsideTheKitSaysWhatIsMissing(t *testing.T) {
	_, err := Build(t.Context(), toolchain.LinuxAMD64, t.TempDir())
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, "gnulink")
}
