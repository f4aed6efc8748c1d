package simsite

// A register of licence holders, for searches by the start of a name.

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// Each list is in order of popularity.
var (
	commonSurnames = strings.Split("Smith,Johnson,Garcia,Lee,Brown,Martin,Miller,Nguyen,Li,Wilson,Martinez,Müller,O'Brien,Khan,Ng,"+
		"Van Dyke,Clark,Young,Álvarez,Evans,Quinn,Zhang,Ito,Underwood,Xu,De Luca,Smith-Jones,Özdemir", ",")
	surnameStarts = strings.Fields(`Mar Har Wil Bar Car San Ben Ros Dal Fer Gol Pet Ken Lan Mor Sha Ste Tho Wal Bra Cha And Col Gra Hol
		New Ash Dun Fair Kirk Lind Nor Ol Pem Rad Sut Tal Ver Whit Ell Jen Ing Yar Up Zim Ab Ed Mc Sch Ko`)
	surnameMiddles = []string{"", "", "", "ing", "en", "er", "a", "el", "o", "is"}
	surnameEnds    = strings.Fields("son ton ley man er ford well wood ez ski by field ini berg ham more ov stein dale wick")
	givenNames     = strings.Fields(`Mary James Anna John Maria David Sarah Michael Laura Peter Emma Daniel Sofia Thomas Grace Omar Helen
		Victor Priya Luis Nora Ivan Mei Samuel Ruth Hugo Alice Tariq Ingrid Felix`)
	professions = strings.Fields("Nurse Electrician Plumber Pharmacist Architect Surveyor Dentist Midwife Optician Veterinarian")
	towns       = strings.Fields(`Riverton Oakdale Fairview Kingsport Millbrook Ashford Lakeside Stonebridge Westfield Norwood Eastham
		Greenhill Bayview Clifton Dunmore Elmstead Foxley Highgate Ironwood Juniper`)
)

// Register returns a public register of n licence holders, the same for the same seed. Its columns are
// Name ("Smith, Mary"), Licence, Profession, Town and Issued, a date from 2015 to 2024. A few
// surnames, professions and towns are far commoner than the rest.
//
// Its form has a [PrefixBox] for the name and selects for Profession and Town, of which at least one must be
// filled, and it lists a table of 25 rows a page. Change any of that before the first request.
func Register(n int, seed uint64) *Site {
	const firstLicence, days = 400_000, 3653
	random, shared := newRandom(seed), interned{}
	first := time.Date(2015, time.January, 1, 0, 0, 0, 0, time.UTC)
	records := make([][]string, n)
	for i := range records {
		records[i] = []string{
			surname(random) + ", " + zipf(random, givenNames), "L" + strconv.Itoa(firstLicence+7*i+random.IntN(7)),
			zipf(random, professions), zipf(random, towns), shared.of(first.AddDate(0, 0, random.IntN(days)).Format(time.DateOnly)),
		}
	}
	return &Site{
		Name:     "State Licence Register",
		About:    "Look up anyone who holds a professional licence in this state.",
		Columns:  []string{"Name", "Licence", "Profession", "Town", "Issued"},
		Records:  records,
		Fields:   []Field{{Control: PrefixBox, Column: "Name", Label: "Last name"}, {Control: Select, Column: "Profession"}, {Control: Select, Column: "Town"}},
		Layout:   Table,
		PageSize: 25,
	}
}

func surname(random *rand.Rand) string {
	const commonOneIn = 16
	if random.IntN(commonOneIn) == 0 {
		return zipf(random, commonSurnames)
	}
	start := surnameStarts[min(random.IntN(len(surnameStarts)), random.IntN(2*len(surnameStarts)))]
	return start + surnameMiddles[random.IntN(len(surnameMiddles))] + surnameEnds[random.IntN(len(surnameEnds))]
}
