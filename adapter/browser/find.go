package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const howToInstall = "install one (`apt install chromium`, `brew install --cask google-chrome` or `winget install Google.Chrome`), or give its path"

// find returns the program at path or, if that is empty, the first browser that is installed.
func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("no Chromium or Chrome at %s: %w; %s", path, errors.Unwrap(err), howToInstall)
		}
		return filepath.Abs(found)
	}
	for _, place := range usualPlaces() {
		if found, err := exec.LookPath(place); err == nil {
			return found, nil
		}
	}
	return "", errors.New("found no Chromium or Chrome: " + howToInstall)
}

func usualPlaces() []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	var roots, programs []string
	switch runtime.GOOS {
	case "darwin":
		roots = []string{"/", os.Getenv("HOME")}
		programs = []string{"Applications/Chromium.app/Contents/MacOS/Chromium", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"}
	case "windows":
		roots = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")}
		programs = []string{"Chromium/Application/chrome.exe", "Google/Chrome/Application/chrome.exe"}
	}
	for _, root := range roots {
		for _, program := range programs {
			if root != "" {
				places = append(places, filepath.Join(root, program))
			}
		}
	}
	return places
}
