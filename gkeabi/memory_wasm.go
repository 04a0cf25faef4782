package gkeabi

import "runtime/metrics"

// A module has 4 GiB of addresses, and cannot ask what its host would grant.
func systemSupply() supply {
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	left := 4<<30 - int64(mapped[0].Value.Uint64())
	return supply{left, left, unlimited}
}
