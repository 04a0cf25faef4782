package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestGrowthFails(t *testing.T) {
	run := func(step usage) (samples []usage) {
		for i := range rounds {
			swing := i % 3 * 2000
			samples = append(samples, usage{50000 + swing + i*step.residentKiB, 40 + i/10*step.threads, 10 + i/10*step.files})
		}
		return samples
	}
	assert.NoError(t, checkFlat(run(usage{})))
	assert.ErrorContains(t, checkFlat(run(usage{residentKiB: 100})), "grew")
	assert.ErrorContains(t, checkFlat(run(usage{threads: 2})), "grew")
	assert.ErrorContains(t, checkFlat(run(usage{files: 1})), "grew")
	assert.ErrorContains(t, checkFlat(make([]usage, rounds)), "could not be measured")
}

func TestShortSoak(t *testing.T) {
	target := toolchain.Native()
	output, err := kittest.Run(t, target, kittest.Program(t, target, "./tests/soak"),
		"-worker", kittest.Engine(t, target, "refengine"), "-jobs", "410")
	require.NoError(t, err, output)
	assert.Equal(t, rounds, strings.Count(output, "\n"))
	assert.Contains(t, output, "410 jobs")
}
