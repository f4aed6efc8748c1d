package lang

// The concepts that people say in their own language. The entries in data show what each means.

// What a form does, and what its fields and options ask.
var (
	Search = concept("search")
	// Consult words are how the button of a register says "search". Elsewhere they also mean to ask for advice.
	Consult        = concept("consult")
	Filter         = concept("filter")
	RecoverAccount = concept("recover account")
	Contact        = concept("contact")
	Send           = concept("send")
	Change         = concept("change", Delete, Save)
	Service        = concept("service")
	Setting        = concept("setting")
	// ActingVerb words are seldom nouns, so they act wherever they stand in a button.
	ActingVerb  = concept("acting verb", Delete, Save)
	ClosingVerb = concept("closing verb")
	Conjunction = concept("conjunction")
	// SearchAnd words have an "and" that is another word in other languages.
	SearchAnd    = concept("search and")
	StoredSearch = concept("stored search")
	NotifyMe     = concept("notify me")
	Replace      = concept("replace")
	Duplicate    = concept("duplicate")
	Frequency    = concept("frequency")
	Address      = concept("address")
	Show         = concept("show")
	// AuxiliaryButton words are on the buttons that stand beside a search, and do not send it.
	AuxiliaryButton = concept("auxiliary button")
	Go              = concept("go")
	Clear           = concept("clear")
	Email           = concept("email")
	Your            = concept("your")
	My              = concept("my")
	PersonalDetail  = concept("personal detail")
	Keyword         = concept("keyword")
	Date            = concept("date")
	Sort            = concept("sort")
	SortOption      = concept("sort option")
	SortKey         = concept("sort key")
	Layout          = concept("layout")
	PageSize        = concept("page size")
	Count           = concept("count")
	Limit           = concept("limit")
	LimitFiller     = concept("limit filler")
	Listed          = concept("listed")
	SortBy          = concept("sort by")
	ShownPart       = concept("shown part")
	Display         = concept("display")
	Excluding       = concept("excluding")
	FreeText        = concept("free text")
	Low             = concept("low")
	High            = concept("high")
	Bound           = concept("bound")
	Quantity        = concept("quantity")
	AllOption       = concept("all option")
	// OpenOption is an option that stands for no choice. Only a filter offers "all"; any menu says "choose".
	OpenOption = concept("open option", AllOption)
	// GenericNoun words follow "all" or "choose" in a field of any name.
	GenericNoun = concept("generic noun")
	// BesideAll words may stand with "all" without narrowing it, as in "Show all of them".
	BesideAll = concept("beside all", GenericNoun, Show, CountResults, CountItems, CountOf)
	// MatchMode words mark "all" and "any" as ways to match words.
	MatchMode = concept("match mode")
	// Source words name what a first form chooses: the body of records that the real form then searches.
	Source      = concept("source")
	NextStep    = concept("next step")
	Poll        = concept("poll")
	Operation   = concept("operation")
	LookingVerb = concept("looking verb")
	// Article words show that a verb before them in an option is no noun. A NeverNounVerb needs none.
	Article       = concept("article")
	NeverNounVerb = concept("never noun verb")
	// TheMatches words may go with such a verb without choosing among the matches.
	TheMatches    = concept("the matches")
	Confirm       = concept("confirm")
	AcceptAndJoin = concept("accept and join")
	Cancel        = concept("cancel")
	// News words name the pages whose lists are teasers.
	News = concept("news")
	// SiteSearch phrases say that a box searches a site's pages.
	SiteSearch = concept("site search")
	// InfoPage words name the pages that every site has, and that list no records of their own.
	InfoPage   = concept("info page")
	Day        = concept("day")
	Month      = concept("month")
	Year       = concept("year")
	Comparison = concept("comparison")
	Connective = concept("connective")
	Column     = concept("column")
	// Starting words may stand before the word for searching on a button that does search.
	Starting = concept("starting")
	// Submit words are those of Show that the button of any form may have.
	Submit = concept("submit")
	// Preferences words leave out "options", which heads a part of many a search.
	Preferences  = concept("preferences")
	Clause       = concept("clause")
	WhereClause  = concept("where clause")
	FieldMark    = concept("field mark")
	Registration = concept("registration")
)

// What a link does, and where it leads.
var (
	// DestroyVerb and VoteVerb words act even as a parameter's name or as a whole anchor.
	DestroyVerb = concept("destroy verb", Delete)
	VoteVerb    = concept("vote verb")
	// ChangeVerb words act when they are given something to act on.
	ChangeVerb = concept("change verb")
	// Imperative words are verbs that no heading or title begins with, as an English one may. So a short anchor that
	// begins or ends with one is a command, whatever its other words.
	Imperative = concept("imperative")
	// MildVerb words also name pages, as /buy does, so they act only on an object or on a record's number.
	MildVerb = concept("mild verb")
	// ButtonVerb words are also nouns and topics, so they act only when a link's text and URL both begin with one.
	ButtonVerb    = concept("button verb")
	LinkObject    = concept("link object")
	CommandFiller = concept("command filler")
	// CommandPointer words follow a verb in a command, and seldom in a title: "Request this book", "Add to my list".
	CommandPointer   = concept("command pointer")
	ActionParameter  = concept("action parameter")
	HelpLink         = concept("help link")
	SearchLink       = concept("search link")
	AdvancedLink     = concept("advanced link")
	CollectionLink   = concept("collection link")
	HousekeepingLink = concept("housekeeping link")
)

// What an answer says, and the parts of its links and records.
var (
	NoResults = concept("no results")
	Refusal   = concept("refusal")
	TooMany   = concept("too many")
	// CutShort phrases say, beside a list, that it was cut, though not where.
	CutShort = concept("cut short")
	// Advice phrases open advice, which is there whatever the answer.
	Advice  = concept("advice")
	TooFast = concept("too fast")
	Wait    = concept("wait")
	// Loading words show that "please wait" is said only until a script has filled the page.
	Loading = concept("loading")
	Closed  = concept("closed")
	// NarrowDown phrases mean TooMany where they stand beside a count, with no list.
	NarrowDown      = concept("narrow down")
	Failure         = concept("failure")
	Stale           = concept("stale")
	Expiring        = concept("expiring")
	Banned          = concept("banned")
	SignInRequired  = concept("sign in required")
	ResultsHeading  = concept("results heading")
	SignInTitle     = concept("sign in title")
	ViewButton      = concept("view button")
	TradeButton     = concept("trade button")
	SearchPageTitle = concept("search page title")
	// Viewing words are about which records are shown, and no command has them.
	Viewing       = concept("viewing", ShowAll)
	OtherEditions = concept("other editions")
	ViewLabel     = concept("view label")
	// KeyColumn words are the names of columns and parameters that hold a record's key.
	KeyColumn    = concept("key column")
	GenericLabel = concept("generic label")
	// RecordLabel words name a record's own page, as ViewLabel words do.
	RecordLabel = concept("record label")
	ReadOn      = concept("read on")
	SearchTab   = concept("search tab")
	// TitleColumn words are what a column or a key that holds titles is called.
	TitleColumn = concept("title column")
)

// Pagers, and the lines that count the matches.
var (
	// Task words name things that are done in steps, in an address, a class or a heading.
	Task = concept("task")
	Step = concept("step")
	// PositionParameter words name a place in an answer.
	PositionParameter = concept("position parameter")
	// Answer words name the pages of a search.
	Answer = concept("answer")
	// CountAbbreviation words end with a dot that ends no sentence.
	CountAbbreviation = concept("count abbreviation")
	More              = concept("more")
	Than              = concept("than")
	// Holdings words are said of the size of the whole collection, not of the matches.
	Holdings     = concept("holdings")
	Rows         = concept("rows")
	Columns      = concept("columns")
	ContentFrame = concept("content frame")
	Page         = concept("page")
	Next         = concept("next")
	// NextPage words may go on at any length: "Next page of search results".
	NextPage = concept("next page")
	Back     = concept("back")
	Right    = concept("right")
	// NotAPage words are what "next" may be said of besides a page of results.
	NotAPage = concept("not a page")
	// SizeParameter words are the parameters that set a page's size.
	SizeParameter = concept("size parameter")
	ShowAll       = concept("show all")
	Apply         = concept("apply")
	AllTab        = concept("all tab")
	CountResults  = concept("count results")
	CountItems    = concept("count items")
	CountFound    = concept("count found")
	CountMatched  = concept("count matched")
	CountOf       = concept("count of")
	CountTo       = concept("count to")
	CountAbout    = concept("count about")
	CountFirst    = concept("count first")
	CountOnly     = concept("count only")
	CountShown    = concept("count shown")
	CountLimit    = concept("count limit")
	CountPage     = concept("count page")
	// CountUnit is a unit, which is not what is counted.
	CountUnit = concept("count unit")
	// CountFiller is skipped.
	CountFiller = concept("count filler")
)

// The commands of buttons, links and options.
var (
	// PossibleCommand is a verb that is also a noun, or opens titles: "Order".
	PossibleCommand = concept("possible command")
	SendCommand     = concept("send command")
	// CommandObject words are what a command acts on: the user's own things, or what a search has found.
	CommandObject = concept("command object")
	// QueryObject words are the objects that any search form sends.
	QueryObject = concept("query object")
	// CommandLeadIn words may stand before a verb: "Se désabonner".
	CommandLeadIn = concept("command lead in")
	// AfterOrder words follow "order" where it means to sort: "Order results by", "Ordina per".
	AfterOrder = concept("after order")
)

// Accepting terms.
var (
	// Speaker words may stand before the verb in a statement, as no headline's do.
	Speaker = concept("speaker")
	// AfterAccept words may follow a bare "accept", and tell "Accept and continue" from "Accept payments online".
	AfterAccept = concept("after accept")
	Proceed     = concept("proceed")
	// Binding phrases are how a notice says that to go on is to agree.
	Binding = concept("binding")
	Cookies = concept("cookies")
	OfSelf  = concept("of self")
)

// Running text.
var (
	// StopWord is too common to say what a text is about.
	StopWord = concept("stop word")
)

// The parts of a page.
var (
	// AdvertBadge words are the whole text of the mark on a paid result.
	AdvertBadge  = concept("advert badge")
	OfferHeading = concept("offer heading")
	AsideHeading = concept("aside heading")
)

// The links, boxes and buttons that a quick scan of a page looks for.
var (
	// ShowingLink words say that a link only shows something, or leads to a search.
	ShowingLink    = concept("showing link")
	RecordPageName = concept("record page name")
	Download       = concept("download")
	// Document words are the whole text of a link to one.
	Document = concept("document")
	// DocumentFormat entries are extensions, which also stand in texts such as "Decision (PDF)".
	DocumentFormat = concept("document format")
	// DocumentAddress words make up the name of a script that serves documents, such as "getDoc".
	DocumentAddress = concept("document address", Download, Document)
	Reply           = concept("reply")
	SearchStem      = concept("search stem")
	LoadMore        = concept("load more")
)

// The values in a record.
var (
	Currency = concept("currency")
	Yes      = concept("yes")
	No       = concept("no")
)

// The labels and options that are matched with a user's tables.
var (
	LabelFiller = concept("label filler")
	LowEnd      = concept("low end")
	HighEnd     = concept("high end")
	// VagueLabel words do not make labels alike, as "Promo code" and "Zip code" show.
	VagueLabel = concept("vague label")
	// Lookalike words are words in their own right, though a slip away from another.
	Lookalike = concept("lookalike")
	// BroadLabel words label a field in shops of every kind, so as aliases they say less than the name does.
	BroadLabel = concept("broad label")
	// YesOrNo options suit a select about anything.
	YesOrNo = concept("yes or no")
	UpTo    = concept("up to")
	OnFrom  = concept("on from")
	// Through words join the ends of a span. Without one, two numbers are a date or a name.
	Through = concept("through")
	// CommonLabel words label the fields of forms in every domain.
	CommonLabel = concept("common label")
)

// What a field is called. That only ranks guesses about it: the site's answers decide.
var (
	// CodeLabel words mark text fields that no word will satisfy.
	CodeLabel = concept("code label")
	// WordLabel words mark those that take words as well: "Title, author or ISBN".
	WordLabel = concept("word label")
	// GeneralLabel words mark a box that searches more than a name.
	GeneralLabel = concept("general label")
	// NameLabel words mark the boxes that registers match by their start.
	NameLabel   = concept("name label")
	PersonLabel = concept("person label")
	EndLabel    = concept("end label")
	MoneyLabel  = concept("money label")
	YearLabel   = concept("year label")
	DateLabel   = concept("date label")
	AnyWord     = concept("any word")
	AllWords    = concept("all words")
	// Words is what a search calls the words of a query.
	Words = concept("words")
	// PresenceOperator holds for every record, with no value.
	PresenceOperator = concept("presence operator")
	// NegationOperator holds for every record, with a value that none has.
	NegationOperator = concept("negation operator")
)

// The first words to ask a site.
var (
	// SeedWord is a word that most collections have: of prose, of goods and of people. Then come letters
	// and digits, for engines that match parts of words. They are asked in the order written.
	SeedWord = concept("seed word")
	// SeedName words are the first words for a box that takes people's names.
	SeedName = concept("seed name")
	// Boilerplate is the words of a site's menus and notices, which say nothing of its records.
	Boilerplate = concept("boilerplate")
)
