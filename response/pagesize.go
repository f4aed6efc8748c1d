package response

// pageSize is how many rows a form's full pages have had.
type pageSize struct {
	rows  int
	pages int // in a row that had so many
}

// learn notes the rows of a page that has another after it.
func (s *pageSize) learn(rows int) {
	if s.rows != rows {
		*s = pageSize{rows: rows}
	}
	s.pages++
}

// agreed is the size that at least the last two full pages have had, or 0.
func (s *pageSize) agreed() int {
	if s.pages < 2 {
		return 0
	}
	return s.rows
}
