// Package acting answers one question for the whole library: would this do something on the site, such
// as delete, order, subscribe or log out? A crawl must only read, so it asks before it follows a link,
// presses a button or chooses an option.
//
//	acting.Link("https://shop.example/p/5", "Add to cart") // true
//	acting.Button("Find and delete")                       // true
//	acting.Button("Search the register")                   // false
//
// The words are data in internal/lang, and all the questions share them. The questions differ in how
// much proof they want, since one word means different things in different places. "Hold" may be the
// title of a book on an ordinary page, but beside a record it is a command.
//
//   - Of a link: [Address], [Link] and [Icon] on any page, and the stricter [LinkOnAnswer] among a search's results.
//   - Of a form: [Button], [Option], [TickBox], [LoneTickBox], [Heading] and [Warning].
//   - Of the names in a request: [ParameterName], [Identifier] and [Saves].
//   - Of markup: [AsksFirst].
//
// Two more weigh a text for callers that decide for themselves. [Command] says how surely it begins with
// a verb that acts, and [Looks] whether it only shows or searches. The signs that a whole page gives,
// such as a link that recurs in every row, are in internal/html/scan.
package acting
