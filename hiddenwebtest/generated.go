package hiddenwebtest

// The sites that come filled with generated records.

import "github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"

// Books returns a library catalogue of n books, the same for the same seed. Its columns are Title,
// Author, Year, Subject and Summary. The text is made-up English with the statistics of the real thing:
// stop words, inflections, several thousand words whose frequencies follow Zipf's law, and words
// that keep to a subject.
//
// Its form is one keyword box. Change that, or anything else, before the first request.
func Books(n int, seed uint64) *Site { return frontOf(simsite.Books(n, seed)) }

// Cars returns a site of n used cars, the same for the same seed. Its columns are Title, Make, Model,
// Year, Price, Mileage, Color and Listed (a date). A few makes and recent years hold most of the cars,
// and prices have a long tail and many ties.
//
// Its form has selects for Make and Year and a range for Price, and an empty search lists every car,
// 25 a page. Change any of that before the first request.
func Cars(n int, seed uint64) *Site { return frontOf(simsite.Cars(n, seed)) }

// Register returns a public register of n licence holders, the same for the same seed. Its columns are
// Name ("Smith, Mary"), Licence, Profession, Town and Issued, a date from 2015 to 2024. A few
// surnames, professions and towns are far commoner than the rest.
//
// Its form has a [PrefixBox] for the name and selects for Profession and Town, of which at least one must be
// filled, and it lists a table of 25 rows a page. Change its fields before the first request.
func Register(n int, seed uint64) *Site { return frontOf(simsite.Register(n, seed)) }

// frontOf copies the fields that the generators set.
func frontOf(generated *simsite.Site) *Site {
	site := &Site{
		Name: generated.Name, About: generated.About, Records: generated.Records, Columns: generated.Columns,
		MatchAll: generated.MatchAll, PageSize: generated.PageSize, layout: generated.Layout,
	}
	for _, f := range generated.Fields {
		site.Fields = append(site.Fields, Field{Control: Control(f.Control), Column: f.Column, Label: f.Label})
	}
	return site
}
