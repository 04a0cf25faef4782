package query_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/goban"
)

func TestAQuerysOptionsHoldForItAlone(t *testing.T) {
	c := serve(t, goban.Black)
	level := func(more string) int {
		c.ask("a", more)
		assert.Contains(t, c.read(), "moveInfos")
		return (<-c.jobs).Options.Int("level")
	}
	assert.Equal(t, []int{3, 1, 4, 5, 1}, []int{
		level(`,"gke":{"options":{"level":3}}`), level(""), level(`,"overrideSettings":{"level":4}`), level(`,"gke":{"options":{"level":"5"}}`), level(""),
	})
	c.send(`{"id":"b","action":"gke_set_option","name":"level","value":"7"}`)
	c.read()
	assert.Equal(t, []int{2, 7}, []int{level(`,"overrideSettings":{"level":2}`), level("")})
	assert.EqualValues(t, 1, c.starts.Load())

	for more, want := range map[string]string{
		`,"gke":{"options":{"level":10}}`:      "option level takes",
		`,"gke":{"options":{"log_file":null}}`: "option log_file takes",
		`,"gke":{"options":{"depth":1}}`:       "depth",
		`,"gke":{"options":[]}`:                "options must be an object",
		`,"overrideSettings":{"level":"high"}`: "option level takes",
	} {
		c.ask("c", more)
		assert.Contains(t, c.read()["error"], want)
	}
	c.ask("d", `,"overrideSettings":{"log_file":"mine"}`)
	assert.Contains(t, c.read()["warning"], "ignored: log_file")
	c.read()
	assert.Empty(t, (<-c.jobs).Options.Text("log_file"))
}
