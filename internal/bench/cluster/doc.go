// Package cluster measures how a crawl on PostgreSQL speeds up with more processes, and what each
// request costs the database. It needs Linux, and starts its own server:
//
//	go test ./internal/bench/cluster -bench . -benchtime 1x
//
// Each process works on one site at a time by default, so that all of them together fit on a small
// machine: the sites' latency is then the limit, as it is for machines of their own, and not the CPU.
package cluster
