// Locate explores a site with Engine.Locate, and prints each distinct search form.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"

	"github.com/hiddenweb-go/hiddenweb"
)

func main() {
	pages := flag.Int("pages", 10_000, "pages to read")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if err := explore(flag.Arg(0), *pages, *profile); err != nil {
		log.Fatal(err)
	}
}

func explore(root string, pages int, profile string) error {
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	engine, err := hiddenweb.New(hiddenweb.Config{Delay: hiddenweb.NoDelay, AllowPrivate: true})
	if err != nil {
		return err
	}
	job := hiddenweb.Job{Seeds: []string{root}, SitePages: pages, MaxRequests: 2 * pages}
	_, err = engine.Locate(context.Background(), job, func(_ context.Context, form *hiddenweb.Form) error {
		_, err := fmt.Println(form.Model.Action)
		return err
	})
	return err
}
