// Package e2e has only tests: whole crawls, through the public API, of sites in memory or on loopback.
package e2e
