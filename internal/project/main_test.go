package project

import (
	"log"
	"os"
	"testing"
)

// The tests name files and packages from the repository's root.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
