package formmodel

import "context"

// Kind is what a form is for.
type Kind string

// The kinds of form.
const (
	Search       Kind = "search"
	Login        Kind = "login"
	Registration Kind = "registration"
	Recovery     Kind = "recovery"
	Contact      Kind = "contact"
	Newsletter   Kind = "newsletter"
	Order        Kind = "order"
	Other        Kind = "other"
)

// Class is a classifier's verdict on a form.
type Class struct {
	Kind       Kind
	Confidence float64 // from 0 to 1
	Reason     string  // the evidence, for a person
}

// Classifier is the default classifier. Its zero value is ready, and safe for concurrent use.
type Classifier struct{}

// Classify tells what f is for.
func (Classifier) Classify(ctx context.Context, f *Form) (Class, error) { panic("unbuilt") }

// Refusal says why a crawl must not submit f, given its class, or is empty if it may. These rules
// stand over every classifier.
func (f *Form) Refusal(c Class) string { panic("unbuilt") }
