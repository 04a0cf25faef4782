package child

// No library is built for this target.
func reportCrashes() error { return nil }
