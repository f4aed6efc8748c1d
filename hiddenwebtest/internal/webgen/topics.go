package webgen

import (
	"fmt"
	"strings"
)

// topic is what a family of sites is about.
type topic struct {
	about        string   // as a user would put it
	thing, many  string   // what a record is
	trades       []string // the second word of a site's name
	words        []string // of its prose and headlines
	offer        string   // the heading of a form that takes a thing in, rather than finding one
	own, general []attribute
}

// attribute is something that a topic's forms ask for.
type attribute struct {
	listed   []string // its name and the aliases that a user would think of
	unlisted []string // labels that sites use too
	values   []string
}

func list(text string) []string { return strings.Split(text, "|") }

func attr(listed, unlisted, values string) attribute {
	return attribute{list(listed), list(unlisted), list(values)}
}

var (
	year  = attr("Year", "Year from|Not before", "2016|2017|2018|2019|2020|2021|2022")
	price = attr("Price|Budget", "Max price|Up to", "50|200|1000|5000|20000")
	zip   = attr("ZIP code|Postcode", "Near|Your ZIP", "10001|02134|60614|94110")
)

var topics = []topic{
	{
		about: "used cars for sale", thing: "car", many: "cars", offer: "Sell us your car",
		trades: list("Motors|Autos|Garage|Wheels"), general: []attribute{year, price, zip},
		words: list("car|used|vehicle|engine|dealer|sedan|tyres|driving|warranty|hatchback|brakes|road|mileage|diesel|motoring|clutch|truck|sale"),
		own: []attribute{
			attr("Make|Manufacturer|Brand", "Marque|Built by", "Ford|Toyota|Honda|Volvo|Nissan|Mazda|Kia|Fiat"),
			attr("Model", "Model name|Series", "Focus|Corolla|Civic|V60|Micra|Miata|Rio|Panda"),
			attr("Body style|Body type", "Shape|Vehicle class", "Sedan|Hatchback|Coupe|Wagon|Pickup|Van"),
			attr("Transmission|Gearbox", "Gears|Shift", "Manual|Automatic|CVT|Dual clutch"),
		},
	},
	{
		about: "books and library catalogues", thing: "book", many: "books", offer: "Sell us your books",
		trades: list("Books|Library|Press|Readers"), general: []attribute{year, price},
		words: list("book|novel|author|reading|library|edition|paperback|poetry|chapter|fiction|binding|publisher|shelf|literary|writer|volume|print|story"),
		own: []attribute{
			attr("Author|Writer", "Written by|Creator", "Austen|Dickens|Tolstoy|Woolf|Twain|Eliot|Conrad|Hardy"),
			attr("Title|Book title", "Work|Words in title", "Emma|Bleak House|Resurrection|Orlando|Middlemarch|Nostromo"),
			attr("Publisher|Imprint", "Published by|House", "Penguin|Faber|Vintage|Norton|Dover|Picador"),
			attr("Binding|Format", "Cover|Edition type", "Hardcover|Paperback|Audiobook|Large print"),
		},
	},
	{
		about: "job vacancies and careers", thing: "job", many: "jobs", offer: "Post your vacancy",
		trades: list("Staffing|Recruitment|Talent|Works"), general: []attribute{zip},
		words: list("job|career|hiring|employer|salary|interview|vacancy|resume|skills|recruiter|workplace|training|candidate|shift|promotion|staff|role|pay"),
		own: []attribute{
			attr("Job title|Position|Role", "Occupation|What", "Nurse|Welder|Accountant|Teacher|Driver|Chef|Analyst|Plumber"),
			attr("Industry|Sector", "Field of work|Line of business", "Healthcare|Construction|Finance|Education|Logistics|Retail"),
			attr("Contract type|Job type", "Hours|Employment", "Full time|Part time|Temporary|Internship"),
			attr("Experience|Seniority", "Career stage|Grade", "Entry level|Junior|Senior|Director"),
		},
	},
	{
		about: "houses and apartments for sale", thing: "home", many: "homes", offer: "Sell us your home",
		trades: list("Realty|Estates|Homes|Lettings"), general: []attribute{year, price, zip},
		words: list("house|apartment|property|mortgage|bedroom|garden|neighborhood|landlord|rent|buyer|kitchen|realtor|moving|roof|tenant|deposit|condo|sale"),
		own: []attribute{
			attr("Property type|Home type", "Dwelling|Kind of place", "House|Apartment|Bungalow|Townhouse|Cottage|Duplex"),
			attr("Bedrooms|Beds", "Rooms|Min. bedrooms", "1|2|3|4|5"),
			attr("Bathrooms|Baths", "Washrooms|Min. bathrooms", "1|2|3|4"),
			attr("Neighborhood|District", "Area|Part of town", "Old Town|Riverside|Hillcrest|Harbor|Westend|Parkside"),
		},
	},
	{
		about: "wine merchants and bottles", thing: "wine", many: "wines", offer: "Sell us your cellar",
		trades: list("Wines|Cellars|Vintners|Vines"), general: []attribute{year, price},
		words: list("wine|bottle|grape|vineyard|tasting|vintage|cellar|harvest|oak|tannin|cork|sommelier|red|sparkling|barrel|aroma|glass|merchant"),
		own: []attribute{
			attr("Grape|Varietal", "Variety|Made from", "Merlot|Riesling|Syrah|Malbec|Chardonnay|Gamay|Nebbiolo|Viognier"),
			attr("Region|Appellation", "Origin|Grown in", "Bordeaux|Rioja|Mosel|Napa|Barossa|Douro"),
			attr("Producer|Winery", "Estate|Grower", "Belmont|Casa Alta|Steinhof|Red Ridge|Quinta Velha|Montclair"),
			attr("Wine style|Colour", "Taste|Kind", "Red|White|Sparkling|Dessert|Fortified"),
		},
	},
	{
		about: "dogs, cats and other pets for adoption", thing: "pet", many: "pets", offer: "Rehome your pet with us",
		trades: list("Rescue|Shelter|Kennels|Paws"), general: []attribute{price, zip},
		words: list("pet|dog|cat|adoption|puppy|kitten|shelter|breed|vet|foster|collar|grooming|animal|leash|rescue|feeding|rabbit|walks"),
		own: []attribute{
			attr("Species|Animal", "Kind of pet|Looking for", "Dog|Cat|Rabbit|Parrot|Hamster|Ferret"),
			attr("Breed", "Pedigree|Mix", "Beagle|Collie|Siamese|Poodle|Persian|Terrier|Lop|Spaniel"),
			attr("Age|Age group", "Life stage|How old", "Baby|Young|Adult|Senior"),
			attr("Sex|Gender", "Boy or girl|M/F", "Male|Female"),
		},
	},
}

// table is the topic's table in CSV. Like a user's, it knows only some labels and some values.
func (t *topic) table() string {
	var csv strings.Builder
	csv.WriteString("attribute,aliases,weight,values\n")
	write := func(attributes []attribute, weight float64) {
		for _, a := range attributes {
			fmt.Fprintf(&csv, "%s,%s,%v,%s\n", a.listed[0], strings.Join(a.listed[1:], "|"), weight,
				strings.Join(a.values[:len(a.values)/2], "|"))
		}
	}
	write(t.own, 0.3)
	write(t.general, 0.05)
	return csv.String()
}
