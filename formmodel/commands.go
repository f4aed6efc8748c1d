package formmodel

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A list or a tick box may say what to do with the matches, not which ones to find. Its commands are
// moved out of the field's Options, so that no strategy can choose one. They are known by their words,
// and in a menu of operations by their place: there, whatever does not say that it only shows may act.

// setCommandsApart moves the options that would do more than search from f.Options to f.Commands.
func setCommandsApart(f *Field) {
	const maxMenu = 20 // options; a longer list is of names or subjects, which may begin with any word
	if len(f.Options) == 0 || len(f.Options) > maxMenu && !namesOperation(f) {
		return
	}
	isMenu := isMenuOfOperations(f)
	var kept []Option
	for _, o := range f.Options {
		if mayAct(o, f, isMenu) {
			f.Commands = append(f.Commands, o)
		} else {
			kept = append(kept, o)
		}
	}
	if len(f.Commands) == 0 {
		return
	}
	f.Options = kept
	if leavesNoChoice := len(kept) == 1 && (kept[0].Any || onlyShows(kept[0])); leavesNoChoice || len(kept) == 0 {
		f.Role = RoleNone
	}
}

// mayAct reports whether an option of a field is to be taken for a command.
func mayAct(o Option, f *Field, isMenu bool) bool {
	isPreset := slices.Contains(f.Default, o.Value)
	switch {
	case acting.Option(o.Label):
		return true
	case isMenu && !o.Any && !acting.Looks(o.Label):
		// A preset command has the whole form refused, so it needs a verb to show that it is one.
		return !isPreset || acting.Command(o.Label) >= acting.Possible
	case f.Type == "checkbox" && len(f.Options) == 1:
		return !isPreset && acting.LoneTickBox(o.Label)
	}
	return false
}

// namesOperation reports whether a field is called an action, by its name or by its label.
func namesOperation(f *Field) bool {
	if htmlform.IsCommandName(f.Name) && lang.TermsOf(f.Name) != " mode " { // A "mode" is most often a way to match.
		return true
	}
	if name := lang.TermsOf(htmlform.OwnName(f.Name)); lang.Operation.In(name) && len(name.Words()) == 1 {
		return true
	}
	const maxWords = 3 // "Choose an action", and not a sentence that has "do" or "act" in it
	label := lang.TermsOf(f.Label)
	return len(label.Words()) <= maxWords && lang.Operation.In(label)
}

// isMenuOfOperations needs two of three signs: the field is called an action, one of its options only
// shows the matches, and one is a verb that acts. One alone may be a filter: "Operation: sale, rent".
func isMenuOfOperations(f *Field) bool {
	if len(f.Options) < 2 {
		return false
	}
	shows := slices.ContainsFunc(f.Options, onlyShows)
	acts := slices.ContainsFunc(f.Options, func(o Option) bool {
		if acting.Option(o.Label) {
			return true
		}
		// Beside "Show", any verb counts. Otherwise one that may be a noun must be the whole label.
		strength := acting.Command(o.Label)
		if shows {
			return strength != acting.None
		}
		return strength == acting.Possible && len(lang.TermsOf(o.Label).Words()) == 1
	})
	if shows && acts {
		return true
	}
	return (shows || acts) && namesOperation(f)
}

// onlyShows holds for "Show" and "Search only", but not for "Search titles".
func onlyShows(o Option) bool {
	narrows := func(word string) bool { return !acting.Looks(word) && !lang.TheMatches.Has(word) }
	return acting.Looks(o.Label) && !slices.ContainsFunc(lang.TermsOf(o.Label).Words(), narrows)
}

// presetCommand is the command that the field sends if it is left alone, if there is one.
func presetCommand(f *Field) (Option, bool) {
	for _, o := range f.Commands {
		if slices.Contains(f.Default, o.Value) {
			return o, true
		}
	}
	return Option{}, false
}
