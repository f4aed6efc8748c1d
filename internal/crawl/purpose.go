package crawl

// purpose is what a run does with the forms that it finds.
type purpose uint8

const (
	toHarvest purpose = iota // ask them for all their records
	toLocate                 // report them, and submit none
	toDryRun                 // show the requests that they would be sent
	toLookUp                 // keep them open, and ask only what the caller asks
)

func purposeOf(plan Plan) purpose {
	switch {
	case plan.Locating:
		return toLocate
	case plan.DryRun:
		return toDryRun
	}
	return toHarvest
}

// submits reports whether any form is really sent.
func (p purpose) submits() bool { return p == toHarvest || p == toLookUp }

// readsLists reports whether a list without a form is of any use. It is no form to locate, and nothing can be looked up in it.
func (p purpose) readsLists() bool { return p == toHarvest || p == toDryRun }
