package sqlite

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

func (s *site) Commit(_ context.Context, step store.Step) error {
	j := s.job
	// Compressing and splitting into words come first, so that other sites do not wait for them.
	journal := make([][]byte, len(step.Journal))
	for i := range step.Journal {
		var err error
		if journal[i], err = store.PackEntry(&step.Journal[i]); err != nil {
			return j.backend.explain(err)
		}
	}
	texts := make([]indexedText, len(step.Results))
	for i := range texts {
		texts[i].title, texts[i].text, texts[i].fields = store.IndexedText(&step.Results[i])
	}

	return j.write(func(tx *tx) {
		s.putExploring(tx, step)
		for _, lead := range step.Leads {
			j.putLead(tx, lead)
		}
		for _, form := range step.Forms {
			j.putForm(tx, form)
		}
		for _, p := range step.Problems {
			tx.exec(`INSERT INTO problems (job, site, url, cause) VALUES (?, ?, ?, ?)`, j.id, p.Site, p.URL, p.Cause)
		}
		for i, entry := range step.Journal {
			tx.exec(`INSERT INTO journal (job, form, run, key, entry) VALUES (?, ?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET entry = excluded.entry`, j.id, entry.Form, j.run, entry.Key, journal[i])
		}
		j.putRecords(tx, step, texts)
	})
}

// putExploring keeps a step's page, queue and bookmark. The queue never holds a page's URL.
func (s *site) putExploring(tx *tx, step store.Step) {
	job := s.job.id
	if step.Page != nil {
		s.putPage(tx, *step.Page)
	}
	for _, link := range step.Queued {
		tx.exec(`INSERT INTO queue (job, site, url, link) SELECT ?1, ?2, ?3, ?4
			WHERE NOT EXISTS (SELECT 1 FROM pages WHERE job = ?1 AND site = ?2 AND url = ?3)`, job, s.name, link.URL, asJSON{link})
	}
	if step.Bookmark != nil {
		tx.exec(`UPDATE sites SET bookmark = ? WHERE job = ? AND name = ?`, string(step.Bookmark), job, s.name)
	}
}

func (s *site) putPage(tx *tx, page store.Page) {
	const same = ` WHERE job = ? AND site = ? AND url = ?`
	var old store.Page
	tx.get(into(&old.Status), `SELECT status FROM pages`+same, s.job.id, s.name, page.URL)
	tx.exec(`DELETE FROM queue`+same, s.job.id, s.name, page.URL)
	tx.exec(`INSERT INTO pages (job, site, url, status, depth, target, guess, links) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET status = ?4, target = ?6, links = ?8`,
		s.job.id, s.name, page.URL, page.Status, page.Depth, page.Target, page.Guess, asJSON{page.Links})
	s.job.count(tx, func(p *store.Progress) {
		if old.Read() {
			p.Pages--
		}
		if page.Read() {
			p.Pages++
		}
	})
}

func (j *job) putLead(tx *tx, lead store.Lead) {
	isNew, waits := j.follow(tx, lead)
	if isNew {
		j.count(tx, func(p *store.Progress) { p.Sites++ })
	}
	if waits {
		tx.afterwards(func() { j.roster.Offer([]store.Lead{lead}) })
	}
}

func (j *job) putForm(tx *tx, form store.Form) {
	var old store.Form
	replaces := tx.get(into(&old.Skipped, asJSON{&old.Report}), `SELECT skipped, report FROM forms WHERE id = ? AND job = ?`, form.ID, j.id)
	tx.exec(`INSERT INTO forms (job, id, site, skipped, expected, report, class, matched, model, read_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
		ON CONFLICT DO UPDATE SET site = ?3, skipped = ?4, expected = ?5, report = ?6, class = ?7, matched = ?8, model = ?9, read_at = ?10`,
		j.id, form.ID, form.Site, form.Skipped, store.Expected(form),
		asJSON{store.ReportColumn{Form: &form}}, asJSON{form.Class}, asJSON{form.Match}, asJSON{form.Model}, readNow())
	j.count(tx, func(p *store.Progress) {
		if replaces {
			*p = store.CountForm(*p, old, -1)
		}
		*p = store.CountForm(*p, form, 1)
	})
}

type indexedText struct{ title, text, fields string }

// putRecords indexes last: any other statement that can fail part-way makes FTS5 flush what it has
// gathered, which would leave a segment for each record.
func (j *job) putRecords(tx *tx, step store.Step, texts []indexedText) {
	const post = `INSERT INTO outbox (job, record, change) VALUES (?, ?, ?)`
	var stale []int64
	seqs := make([]int64, len(step.Results))
	for i := range step.Results {
		result := &step.Results[i]
		var indexed bool
		if seqs[i], indexed = j.putRecord(tx, result); indexed {
			stale = append(stale, seqs[i])
		}
		if seqs[i] != 0 && result.Change != store.Same {
			tx.exec(post, j.id, seqs[i], string(result.Change))
		}
	}
	for _, id := range step.Unchanged {
		tx.exec(`UPDATE records SET run = ?, read_at = ? WHERE id = ? AND job = ? AND NOT gone`, j.run, readNow(), id, j.id)
	}
	for _, id := range step.Gone {
		var seq int64
		if tx.get(into(&seq), `UPDATE records SET gone = true, read_at = ?
			WHERE id = ? AND job = ? AND run < ? AND NOT gone RETURNING seq`, readNow(), id, j.id, j.run) {
			tx.exec(post, j.id, seq, string(store.Gone))
			j.keepChange(tx, seq, store.Gone)
			stale = append(stale, seq)
		}
	}
	for _, seq := range stale {
		tx.exec(`DELETE FROM search WHERE rowid = ?`, seq)
	}
	for i, seq := range seqs {
		if seq != 0 {
			tx.exec(`INSERT INTO search (rowid, title, text, fields) VALUES (?, ?, ?, ?)`, seq, texts[i].title, texts[i].text, texts[i].fields)
		}
	}
}

// putRecord returns the record's row, or 0 if it is known in this run, and whether an earlier
// version of it is in the index.
func (j *job) putRecord(tx *tx, r *store.Result) (seq int64, indexed bool) {
	var run int
	stored := tx.get(into(&seq, &run, &indexed), `SELECT seq, run, NOT gone FROM records WHERE id = ? AND job = ?`, r.ID, j.id)
	if stored && run == j.run {
		return 0, false
	}
	if stored {
		j.keepChange(tx, seq, r.Change)
	}
	inserted := tx.exec(`INSERT INTO records (job, id, run, site, form, url, title, text, fields, query, source, read_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT DO UPDATE
		SET run = ?3, gone = false, site = ?4, form = ?5, url = ?6, title = ?7, text = ?8, fields = ?9, query = ?10, source = ?11, read_at = ?12`,
		j.id, r.ID, j.run, r.Site, r.Form, r.URL, r.Title, r.Text, asJSON{sqlrow.Fields(r)}, asJSON{r.Query}, asJSON{r.Source}, readNow())
	if stored {
		return seq, indexed
	}
	j.keepChange(tx, inserted, r.Change)
	return inserted, false
}

// keepChange notes what this run found of a record. It copies a changed record's values, so it must come
// before they are replaced.
func (j *job) keepChange(tx *tx, record int64, change store.Change) {
	switch change {
	case store.Changed:
		tx.exec(`REPLACE INTO changes (job, record, change, old_url, old_title, old_text, old_fields)
			SELECT job, seq, ?, url, title, text, fields FROM records WHERE seq = ?`, string(change), record)
	case store.New, store.Gone:
		tx.exec(`REPLACE INTO changes (job, record, change) VALUES (?, ?, ?)`, j.id, record, string(change))
	}
}
