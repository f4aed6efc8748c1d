package browser_test

import (
	"log"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/browser"
)

func ExampleNew() {
	chromium, err := browser.New(browser.Config{})
	if err != nil {
		log.Print(err) // it says how to install one
		return
	}
	defer func() { _ = chromium.Close() }()

	// This engine's crawls use the browser for the pages that need it.
	if _, err := hiddenweb.New(hiddenweb.Config{Browser: chromium}); err != nil {
		log.Print(err)
	}
	// Output:
}
