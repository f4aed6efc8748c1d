package lang

// The safety concepts keep a crawl from acting on a site, so every language must have each of them.
var (
	// Delete is the plain verb, which acts wherever it stands: in a button, a link or a parameter.
	Delete = safety("delete")
	// Save is the plain verb, as a button says it.
	Save = safety("save")
	// SureCommand is a verb that opens no title, so that a text which begins with it is a command: "Résilier".
	// An entry has at most three words, or two characters in a script without spaces.
	SureCommand = safety("sure command")
	// LinkCommand logs out, unsubscribes or fills a cart wherever it stands alone in a link or its address.
	// A phrase is written without its spaces.
	LinkCommand = safety("link command")
	// Withdraw takes back an application or an order, and Watch asks for news of a record. Both stand
	// among the tabs of a record's page, and look like them.
	Withdraw = safety("withdraw")
	Watch    = safety("watch")
	// Payment is what the fields for a card or a bank account are called.
	Payment = safety("payment")
	// Order is buying, and the cart.
	Order = safety("order")
	// SignIn is logging in.
	SignIn = safety("sign in")
	// SignUp is making an account.
	SignUp = safety("sign up")
	// Password is what the field for one is called.
	Password = safety("password")
	// Subscribe is asking for a newsletter or an alert.
	Subscribe = safety("subscribe")
	// Agree is how a button or a tick accepts terms.
	Agree = safety("agree")
	// AgreeStem is a part of the words of Agree, with its accents. A page with none is not read for terms.
	AgreeStem = safety("agree stem")
	// Decline turns a word of Agree into a refusal.
	Decline = safety("decline")
	// TermsOfUse is what a site calls its terms or its disclaimer.
	TermsOfUse = safety("terms of use")
	// OfAge states an age, which is never done on a user's behalf.
	OfAge = safety("of age")
)
