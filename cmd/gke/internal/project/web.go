package project

import (
	"io/fs"
	"path"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const howToWeb = `%[1]s

Put this folder on any static web server. In a page beside it:

  <script type="module">
    import { open, Game } from "./gkekit/src/web.js";
    const engine = await open("%[2]s");
    console.log(await engine.move(new Game({ size: 9 }), { time: 1 }));
  </script>

In Node, import "./gkekit/src/node.js". The npm package gkekit is the same code.
gke takes %[2]s as it takes any library, if Node is installed.

LICENSES.txt has the licences of all that is in it, and SHA256SUMS the checksums.
`

// webHost returns the scripts that run a .wasm in a page or in Node.
func webHost() (files []release.File) {
	names, _ := fs.Glob(toolchain.JavaScript(), "src/*") // embedded files cannot fail
	for _, name := range append(names, "package.json") {
		data, _ := fs.ReadFile(toolchain.JavaScript(), name)
		files = append(files, release.File{Name: path.Join("gkekit", name), Data: data})
	}
	return files
}
