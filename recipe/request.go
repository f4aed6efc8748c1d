package recipe

import "encoding/json"

// Request is a search that is no HTML form: one call to an API. Its parameters, and the values in its
// JSON, are its fields. They go by name or by dotted path, as in "filter.town", and the values that
// stand in them here are presets, which a crawl opens as it does a form's.
type Request struct {
	Method  string           `json:"method,omitzero"` // GET, or POST if there is a body
	URL     string           `json:"url"`             // it may be relative to the recipe's page
	Headers map[string]Value `json:"headers,omitempty"`
	JSON    json.RawMessage  `json:"json,omitempty"`
	Body    string           `json:"body,omitzero"` // instead of JSON, form-encoded: "q=&start=0"

	// Tokens are the parameters whose values are fetched afresh for each crawl.
	Tokens map[string]Value `json:"tokens,omitempty"`
	// Fields are the parameters that a query may set. Without any, they are worked out.
	Fields map[string]Field `json:"fields,omitempty"`
}

// Value is a fixed text, or a token with the place where it is found. A file may give a fixed one as plain text.
type Value struct {
	Text string `json:"text,omitzero"` // before a token, such as "Bearer "

	// A token is in a cookie, or in the recipe's page, or in the answer to Call.
	Cookie string   `json:"cookie,omitzero"`
	Call   *Request `json:"call,omitzero"` // with no Headers, Tokens or Fields
	// There it is picked by From, a CSS selector or a JSONPath, or it stands right after the text After.
	From      string `json:"from,omitzero"`
	Attribute string `json:"attribute,omitzero"` // of the element that From picks, in place of its text
	After     string `json:"after,omitzero"`
}

// Field describes a parameter of a [Request]. One that the request lacks is added when a query sets it.
type Field struct {
	Label   string            `json:"label,omitzero"`
	Options Values            `json:"options,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"` // of the options that a person knows by other words
	// Type is how a value is written: "number", "list" or "date". By default it is as the request has it, or text.
	Type string `json:"type,omitzero"`
}

// Paging names the parameters by which a [Request] gets further pages. It has one of Page, Offset and
// Cursor, or none if each answer gives the address of the next.
type Paging struct {
	Page   string `json:"page,omitzero"`
	Offset string `json:"offset,omitzero"`
	First  *int   `json:"first,omitzero"` // the value of either for the first page
	Cursor string `json:"cursor,omitzero"`
	From   string `json:"from,omitzero"` // the JSONPath of the next cursor in an answer

	Size string `json:"size,omitzero"`
	End  string `json:"end,omitzero"`  // instead of Size, the offset at which the page ends
	Rows int    `json:"rows,omitzero"` // how many to ask for; by default the most that the site takes
}
