package quickstart_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheGTPTemplateDownloadsNothing(t *testing.T) {
	u := developer(t)
	u.env = append(u.env, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	u.run("gke new --template gtp mine; cd mine; go test ./...; gke build --no-program --target linux-amd64 --version 2.5")
	u.run("gke verify mine/dist/linux-amd64/mine.so --run '^(file|library|sense)/' --skip sense/ko")
	assert.Contains(t, u.run("gke info mine/dist/linux-amd64/mine.so"), "mine 2.5")
	assert.Contains(t, u.fails(2, "gke verify --list --skip sense/ko,typo"), `"typo" matches no check`)
	assert.NotContains(t, u.run("gke verify --list --skip sense/ko --skip ^file/"), "sense/ko")
}
