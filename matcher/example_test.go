package matcher_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func Example() {
	table, err := matcher.Read(strings.NewReader("Make,Model\nFord,Focus\nHonda,Civic\n"))
	if err != nil {
		log.Fatal(err)
	}
	forms, err := formmodel.Parse("https://cars.example/", "text/html", []byte(`<form>
		<select name="mk"><option value="7">Ford (120)<option value="9">Honda (85)</select>
		<label>Car model <input name="md"></label></form>`))
	if err != nil {
		log.Fatal(err)
	}

	match := table.Match(forms[0])
	fmt.Println(match.Relevant, match.Attributes)
	for assignment, err := range table.Assignments(context.Background(), forms[0]) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(assignment.Query)
	}
	// Output:
	// true map[md:Model mk:Make]
	// map[md:[Focus] mk:[7]]
	// map[md:[Civic] mk:[9]]
}

// The options of one site's select fill another site's text box.
func ExampleTable_Learn() {
	ctx := context.Background()
	var table matcher.Table
	first := &formmodel.Form{Fields: []*formmodel.Field{{
		Name: "f", Type: "select", Label: "Fuel",
		Options: []formmodel.Option{{Value: "1", Label: "Diesel"}, {Value: "2", Label: "Electric"}},
	}}}
	if err := table.Learn(ctx, matcher.Lesson{Form: first}); err != nil {
		log.Fatal(err)
	}

	second := &formmodel.Form{Fields: []*formmodel.Field{{Name: "txtFuel", Type: "text"}}}
	for value, err := range table.Values(ctx, second, second.Fields[0]) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(value.Text, value.Confidence)
	}
	// Output:
	// Diesel 0.7
	// Electric 0.7
}

func ExampleChain() {
	ours, err := matcher.New(matcher.Attribute{Name: "Author", Values: []matcher.Value{{Text: "Jules Verne"}}})
	if err != nil {
		log.Fatal(err)
	}
	general, err := matcher.Read(strings.NewReader("Author\nJane Austen\nJules Verne\n"))
	if err != nil {
		log.Fatal(err)
	}

	form := &formmodel.Form{Fields: []*formmodel.Field{{Name: "au", Type: "text", Label: "Authors"}}}
	for value, err := range (matcher.Chain{ours, general}).Values(context.Background(), form, form.Fields[0]) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(value.Text)
	}
	// Output:
	// Jules Verne
	// Jane Austen
}
