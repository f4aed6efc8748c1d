package simsite

// A dealer in used cars, for searches by lists and ranges.

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// carMakes are in order of popularity, and so are each one's models.
var carMakes = []struct {
	name   string
	price  float64 // of a new one
	models string
}{
	{"Toyota", 31000, "Camry Corolla RAV4 Tacoma Highlander Prius Sienna"},
	{"Ford", 34000, "F-150 Escape Explorer Focus Fusion Mustang Ranger"},
	{"Honda", 29000, "Civic Accord CR-V Pilot Odyssey Fit"},
	{"Chevrolet", 33000, "Silverado Equinox Malibu Tahoe Cruze Camaro"},
	{"Nissan", 27000, "Altima Rogue Sentra Frontier Murano Leaf"},
	{"Jeep", 37000, "Wrangler Cherokee Compass Renegade"},
	{"Hyundai", 25000, "Elantra Sonata Tucson Kona"},
	{"Subaru", 29000, "Outback Forester Impreza Crosstrek"},
	{"Kia", 24000, "Sorento Soul Sportage Forte"},
	{"BMW", 54000, "330i X3 X5 530i"},
	{"Volkswagen", 28000, "Jetta Golf Tiguan Passat"},
	{"Mazda", 27000, "CX-5 Mazda3 Miata"},
	{"Lexus", 50000, "RX ES NX"},
	{"Audi", 52000, "A4 Q5 A6"},
	{"Volvo", 48000, "XC90 XC60 S60"},
	{"Porsche", 95000, "Cayenne Macan Boxster"},
}

var carColors = strings.Fields("White Black Gray Silver Blue Red Green Brown Orange Yellow")

// Cars returns a site of n used cars, the same for the same seed. Its columns are Title, Make, Model,
// Year, Price, Mileage, Color and Listed (a date). A few makes and recent years hold most of the cars,
// and prices have a long tail and many ties.
//
// Its form has selects for Make and Year and a range for Price, and an empty search lists every car,
// 25 a page. Change any of that before the first request.
func Cars(n int, seed uint64) *Site {
	const newest, oldestAge = 2024, 24
	random := newRandom(seed)
	shared := interned{}
	lastListed := time.Date(newest, time.December, 31, 0, 0, 0, 0, time.UTC)
	records := make([][]string, n)
	for i := range records {
		maker := zipf(random, carMakes)
		model := zipf(random, strings.Fields(maker.models))
		age := min(int(3*(random.ExpFloat64()+random.ExpFloat64())), oldestAge)
		year := strconv.Itoa(newest - age)
		worth := maker.price * math.Pow(0.89, float64(age)) * math.Exp(0.22*random.NormFloat64())
		// Dealers ask $12,995 or $12,500 far more often than $12,730.
		step := zipf(random, []int{500, 100, 1000, 10})
		price := max(int(worth)/step, 1)*step - zipf(random, []int{0, 5, 1})
		miles := int((float64(age) + 0.3) * 11000 * math.Exp(0.3*random.NormFloat64()))
		listed := lastListed.AddDate(0, 0, -int(60*random.ExpFloat64()))
		records[i] = []string{
			shared.of(year + " " + maker.name + " " + model), maker.name, model, shared.of(year),
			shared.of("$" + commas(price)), commas(miles) + " mi", zipf(random, carColors), shared.of(listed.Format(time.DateOnly)),
		}
	}
	return &Site{
		Name:     "Crossroads Used Cars",
		About:    "Find your next car among used sedans, trucks and SUVs from dealers across the country.",
		Columns:  []string{"Title", "Make", "Model", "Year", "Price", "Mileage", "Color", "Listed"},
		Records:  records,
		Fields:   []Field{{Control: Select, Column: "Make"}, {Control: Select, Column: "Year"}, {Control: NumberRange, Column: "Price"}},
		MatchAll: true,
		PageSize: 25,
	}
}
