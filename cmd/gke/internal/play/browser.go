package play

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gkekit/gkekit/internal/userdata"
)

const redirect = `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url=%[1]s">
<title>gke play</title>
<a href="%[1]s">Open the board</a>
`

// OpenBrowser shows the page in the user's browser, and calls failed if it cannot.
// Every user can read a command line, so the browser is not given the address,
// but a private file that leads there. The file lasts until remove is called.
func (s *Server) OpenBrowser(ctx context.Context, failed func(error)) (remove func()) {
	dir, err := os.MkdirTemp("", "gke-play-")
	if err != nil {
		failed(err)
		return func() {}
	}
	path, err := filepath.Abs(filepath.Join(dir, "board.html"))
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(nil, redirect, s.URL()), userdata.FileMode)
	}
	go func() {
		if err == nil {
			open := browser(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
			open.SysProcAttr = detached()
			err = open.Run()
		}
		if err != nil && ctx.Err() == nil {
			failed(err)
		}
	}()
	return func() { _ = os.RemoveAll(dir) } // its address is dead by now
}

func browser(page *url.URL) *exec.Cmd {
	if program, err := exec.LookPath(os.Getenv("BROWSER")); err == nil {
		return exec.Command(program, page.String())
	}
	switch runtime.GOOS {
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", page.String())
	case "darwin":
		return exec.Command("open", page.String())
	}
	return exec.Command("xdg-open", page.String())
}
