package formmodel

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A list or a tick box may say what to do with the matches, not which ones to find. Its commands are
// moved out of the field's Options, so that no strategy can choose one. They are known by their words,
// and in a menu of operations by their place: there, whatever does not say that it only shows may act.

// setCommandsApart moves the options that would do more than search from f.Options to f.Commands.
func setCommandsApart(f *Field) {
	if len(f.Options) == 0 {
		return
	}
	const maxMenu = 20 // options; a longer list is of names or subjects, which may begin with any word
	if len(f.Options) > maxMenu && !f.namesOperation() {
		return
	}
	isMenu := f.isMenuOfOperations()
	var kept []Option
	for _, o := range f.Options {
		isPreset := slices.Contains(f.Default, o.Value)
		mayAct := isMenu && !o.Any && !looks(termsOf(o.Label)) && (!isPreset || acting.Command(o.Label) >= acting.Possible)
		// A lone tick box is no name of a kind, so it is left unticked on less evidence.
		mayAct = mayAct || f.Type == "checkbox" && len(f.Options) == 1 && !isPreset && o.mayBeCommand()
		if mayAct || o.isCommand() {
			f.Commands = append(f.Commands, o)
		} else {
			kept = append(kept, o)
		}
	}
	if len(f.Commands) == 0 {
		return
	}
	f.Options = kept
	if len(kept) == 0 || len(kept) == 1 && (kept[0].Any || kept[0].onlyShows()) {
		f.Role = RoleNone
	}
}

func (f *Field) namesOperation() bool {
	const maxWords = 3 // "Choose an action", and not a sentence that has "do" or "act" in it
	label := termsOf(f.Label)
	return isCommandName(f.Name) && termsOf(f.Name) != " mode " || lang.Operation.In(termsOf(ownName(f.Name))) && len(termsOf(ownName(f.Name)).Words()) == 1 ||
		len(label.Words()) <= maxWords && lang.Operation.In(label)
}

// isMenuOfOperations needs two of three signs: the field is called an action, one of its options only
// shows the matches, and one is a verb that acts. One alone may be a filter: "Operation: sale, rent".
func (f *Field) isMenuOfOperations() bool {
	if len(f.Options) < 2 {
		return false
	}
	shows := slices.ContainsFunc(f.Options, Option.onlyShows)
	acts := slices.ContainsFunc(f.Options, func(o Option) bool {
		strength := acting.Command(o.Label)
		return o.isCommand() || strength != acting.None && (shows || len(termsOf(o.Label).Words()) == 1 && strength == acting.Possible)
	})
	return shows && acts || (shows || acts) && f.namesOperation()
}

// isCommand reports whether an option's own words say that it acts. "Remove duplicates" only filters.
func (o Option) isCommand() bool {
	said := termsOf(o.Label)
	strength, all := acting.Command(o.Label), said.Words()
	if strength == acting.Possible || strength == acting.Submits {
		if lang.NeverNounVerb.In(said) || len(all) > 1 && lang.Article.Has(all[1]) {
			strength = acting.Sure
		}
	}
	return (strength == acting.Sure || ordersChange(said)) && !lang.Duplicate.In(said)
}

// mayBeCommand holds for any verb that acts, and for a phrase about the user's own things, whatever its
// verb: "Put the results in my folder".
func (o Option) mayBeCommand() bool {
	const minWords = 4 // fewer may be a name or a code, such as "Detroit, MI"
	said := termsOf(o.Label)
	return acting.Command(o.Label) != acting.None && !lang.Duplicate.In(said) || len(said.Words()) >= minWords && lang.My.In(said)
}

// onlyShows holds for "Show" and "Search only", but not for "Search titles".
func (o Option) onlyShows() bool {
	said := termsOf(o.Label)
	return looks(said) && !slices.ContainsFunc(said.Words(), func(word string) bool { return !looks(termsOf(word)) && !lang.TheMatches.Has(word) })
}

// looks reports whether a phrase has a verb for showing or searching, and no second verb joined to it.
func looks(said terms) bool {
	return (lang.LookingVerb.In(said) || lang.Search.In(said)) && !lang.ActingVerb.In(said) && !searchesAndActs(string(said))
}

// presetCommand is the command that the field sends if it is left alone, if there is one.
func (f *Field) presetCommand() (Option, bool) {
	for _, o := range f.Commands {
		if slices.Contains(f.Default, o.Value) {
			return o, true
		}
	}
	return Option{}, false
}
