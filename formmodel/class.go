package formmodel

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
