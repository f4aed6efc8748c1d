package lang

// The concepts that programmers name alike in any language. Their entries are in data/markup.txt.

// What a form does, and what its fields and options ask.
var (
	// CommandValue words change something when they end an address, or are sent under a CommandParameter.
	CommandValue = concept("command value")
	// NounCommandValue words may also be what a search is about.
	NounCommandValue   = concept("noun command value")
	CommandParameter   = concept("command parameter")
	KeywordField       = concept("keyword field")
	LayoutField        = concept("layout field")
	AnyValue           = concept("any value")
	Captcha            = concept("captcha")
	FormRouteParameter = concept("form route parameter")
	VolatileParameter  = concept("volatile parameter")
	// SavingValue words act whatever else a field's name or value says.
	SavingValue = concept("saving value")
	// ChangingValue words act on preferences, but "update_results" and "set_filter" only search.
	ChangingValue = concept("changing value")
	OffValue      = concept("off value")
)

// What a link does, and where it leads.
var (
	PagingParameter = concept("paging parameter")
	// PathParameter words hold a path, on sites that have one script for all pages.
	PathParameter = concept("path parameter")
	// ProofParameter words hold proof that the user meant it, which only a link that acts needs.
	ProofParameter     = concept("proof parameter")
	ReferenceDirectory = concept("reference directory")
	NoiseParameter     = concept("noise parameter")
	// LayoutParameter words are noise when they have a LayoutValue.
	LayoutParameter = concept("layout parameter")
	LayoutValue     = concept("layout value")
	// PlaceParameter words say which page this is.
	PlaceParameter = concept("place parameter")
)

// What an answer says, and the parts of its links and records.
var (
	// KeywordParameter words are the usual parameters for the words of a search.
	KeywordParameter = concept("keyword parameter")
	VisitParameter   = concept("visit parameter")
	// ContextParameter words may also be a record's key, so they are dropped only beside one.
	ContextParameter = concept("context parameter")
	// TargetParameter words hold the true address in a link that counts clicks.
	TargetParameter = concept("target parameter")
	ClickCounter    = concept("click counter")
	KeyParameter    = concept("key parameter")
	PageParameter   = concept("page parameter")
	// ScopeParameter words choose a collection, within which keys may start again.
	// ViewParameter words choose the language, order or format in which a page is shown.
	ViewParameter   = concept("view parameter")
	ScopeParameter  = concept("scope parameter")
	JSONList        = concept("json list")
	JSONTotal       = concept("json total")
	JSONAddress     = concept("json address")
	JSONKey         = concept("json key")
	JSONSuccess     = concept("json success")
	JSONStatus      = concept("json status")
	JSONError       = concept("json error")
	JSONMessage     = concept("json message")
	JSONFailure     = concept("json failure")
	JSONNoError     = concept("json no error")
	JSONTitle       = concept("json title")
	JSONFacet       = concept("json facet")
	JSONAside       = concept("json aside")
	JSONColumns     = concept("json columns")
	JSONOption      = concept("json option")
	JSONSearchEcho  = concept("json search echo")
	JSONWrapper     = concept("json wrapper")
	JSONRank        = concept("json rank")
	JSONEstimate    = concept("json estimate")
	JSONExact       = concept("json exact")
	JSONLowerBound  = concept("json lower bound")
	JSONMore        = concept("json more")
	XMLRow          = concept("xml row")
	XMLField        = concept("xml field")
	RecordParameter = concept("record parameter")
)

// Pagers, and the lines that count the matches.
var (
	PagerRouteParameter = concept("pager route parameter")
	// MenuName words go with Page words in a list's name, as in "ddlGoToPage".
	MenuName = concept("menu name")
	// ResetParameter words change what a site keeps for its visitor.
	ResetParameter = concept("reset parameter")
)

// The parts of a page.
var (
	// StateClass words mark class names that differ between the items of one list.
	StateClass = concept("state class")
	// HiddenClass words hide an element in the common style sheets.
	HiddenClass = concept("hidden class")
	// TaxonomyClass words start class names that say what an element has, not what it is: "tag-social".
	TaxonomyClass  = concept("taxonomy class")
	TabClass       = concept("tab class")
	MenuClass      = concept("menu class")
	AsideClass     = concept("aside class")
	BannerClass    = concept("banner class")
	AdvertClass    = concept("advert class")
	MainClass      = concept("main class")
	ResultClass    = concept("result class")
	ItemClass      = concept("item class")
	TitleClass     = concept("title class")
	BylineClass    = concept("byline class")
	PagerClass     = concept("pager class")
	NextClass      = concept("next class")
	PreviousClass  = concept("previous class")
	CurrentClass   = concept("current class")
	AlertClass     = concept("alert class")
	HighlightClass = concept("highlight class")
	CaptchaClass   = concept("captcha class")
)

// The links, boxes and buttons that a quick scan of a page looks for.
var (
	ActingIcon = concept("acting icon")
	TokenName  = concept("token name")
	// PlainKeyName words hold a random value that proves nothing: a record's key, a cursor, a session, a cache's
	// checksum.
	PlainKeyName = concept("plain key name")
	// PassingName words mark a parameter whose value belongs to one visit or one page.
	PassingName = concept("passing name")
	SearchField = concept("search field")
	// MountPoint words are the ids of the empty elements that frameworks build a page in.
	MountPoint = concept("mount point")
)

// The labels and options that are matched with a user's tables.
var (
	// NamelessColumn words label a field without saying what its values are.
	NamelessColumn = concept("nameless column")
	CurrencyCode   = concept("currency code")
)

// What a field is called. That only ranks guesses about it: the site's answers decide.
var (
	// ArrangingParameter words are the parameters by which a link sorts an answer, sizes its pages, or shows it in
	// another language or format.
	ArrangingParameter = concept("arranging parameter")
)

// The first words to ask a site.
var (
	// QueryOperator words are never joined to others, which a search engine might apply them to.
	QueryOperator = concept("query operator")
)

// The parameters of the links on an answer.
var (
	// ViewingParameter words choose which records are shown.
	ViewingParameter = concept("viewing parameter")
	// MoreClass words name a control that loads further records.
	MoreClass = concept("more class")
	// OtherFormat words name another way to show the same records.
	OtherFormat = concept("other format")
	TrailClass  = concept("trail class")
	// ArrangingFiller words may stand beside an ArrangingParameter, as in "sort_by".
	ArrangingFiller = concept("arranging filler")
)

// The parameters of APIs, and the keys of their answers.
var (
	CursorParameter = concept("cursor parameter")
	// EchoedParameter keys in an answer name a parameter that the request could have had.
	EchoedParameter = concept("echoed parameter")
	// LeadingRows words give a page's size as "the first so many".
	LeadingRows     = concept("leading rows")
	HasMore         = concept("has more")
	FilterParameter = concept("filter parameter")
	// FacetWrapper keys stand between a facet's name and its values.
	FacetWrapper = concept("facet wrapper")
	// TokenAddress words are in the path of a call that hands out tokens.
	TokenAddress = concept("token address")
	OptionValue  = concept("option value")
)
