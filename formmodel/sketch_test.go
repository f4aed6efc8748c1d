package formmodel_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// sketch is a form told in one line. testdata/training.txt explains the notation.
type sketch struct{ kind, method, action, heading, fields, button string }

// sketchedForms reads a file of sketches, and makes three forms of each, so that no one clue will do:
// as it is written; by the other method; and with meaningless names and address.
func sketchedForms(t *testing.T, path string) []sample {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var samples []sample
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		cells := strings.Split(line, "|")
		if len(cells) != 6 || !slices.Contains(kinds, cells[0]) {
			t.Fatalf("%s: not a sketch: %s", path, line)
		}
		s := sketch{cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]}
		turned := s
		turned.method = cmp.Or(map[string]string{"get": "post", "post": "get"}[s.method], s.method)
		for _, page := range []string{s.html(true), turned.html(true), s.html(false)} {
			samples = append(samples, newSample(parse(t, "/", page), slices.Index(kinds, s.kind), line, page))
		}
	}
	return samples
}

func (s sketch) html(telling bool) string {
	var page strings.Builder
	if !telling {
		s.action = "/index.php"
	}
	fmt.Fprintf(&page, "<h2>%s</h2><form method=%s action=%q>", s.heading, s.method, s.action)
	for i, field := range strings.Split(s.fields, ";") {
		field, options, _ := strings.Cut(field, "=")
		field, kind, _ := strings.Cut(field, ":")
		label, name, _ := strings.Cut(field, "@")
		name = cmp.Or(name, strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(label, "*"), " ", "_")))
		if !telling {
			name = fmt.Sprint("f", i)
		}
		fmt.Fprintf(&page, "<p>%s %s</p>", label, controlHTML(name, kind, options))
	}
	if s.button != "" {
		fmt.Fprintf(&page, "<button>%s</button>", s.button)
	}
	return page.String() + "</form>"
}

func controlHTML(name, kind, options string) string {
	switch {
	case kind == "textarea":
		return fmt.Sprintf("<textarea name=%q></textarea>", name)
	case kind == "range":
		return fmt.Sprintf("<input name=%q> to <input name=%q>", name+"_min", name+"_max")
	case options == "":
		return fmt.Sprintf("<input name=%q type=%q>", name, kind)
	case kind == "":
		return fmt.Sprintf("<select name=%q><option>%s</select>", name, strings.ReplaceAll(options, ",", "<option>"))
	}
	var group strings.Builder
	for i, option := range strings.Split(options, ",") {
		fmt.Fprintf(&group, "<label><input name=%q type=%s value=%d> %s</label>", name, kind, i, option)
	}
	return group.String()
}
