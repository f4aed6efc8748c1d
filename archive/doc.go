// Package archive reads a stored crawl: it searches and exports the records, and reports on the crawl.
//
//	store, err := sqlite.OpenReadOnly("crawl.db")
//	if err != nil {
//		return err
//	}
//	defer store.Close()
//	_, err = archive.New(store).WriteCSV(ctx, os.Stdout, archive.Filter{})
//
// An [Archive] searches a store's records, and exports them as JSON Lines, as CSV for a spreadsheet
// or as a sitemap. Exports stream, so a store may be of any size, and a crawl may be writing to it.
// [Archive.WriteReport] shows a crawl as one HTML page, and [Archive.Handler] serves that page live,
// with a table of the records to search and download.
//
// A [Structure] is the crawl's link graph as data: how deep each page lies, which links are broken,
// the ways to a page, and which new links would bring pages closer.
package archive
