package response

// pageSize is how many rows a form's full pages have had.
type pageSize struct {
	rows  int
	pages int // in a row that had so many
}

// learnPageSize notes the rows of a page that has another after it.
func (m *Memory) learnPageSize(rows int) {
	if m == nil {
		return
	}
	if m.size.rows != rows {
		m.size = pageSize{rows: rows}
	}
	m.size.pages++
}

// fullPage is the size on which full pages have agreed, or 0.
func (m *Memory) fullPage() int {
	if m == nil || m.size.pages < 2 {
		return 0
	}
	return m.size.rows
}
