package script

import "regexp"

// A framework's links call a function from a script file of its own, which the page does not hold.
// What each does is well known: it adds some fields to the form, and submits it by no button.

// quoted matches a string. Its quotes are escaped where the call is itself in a string, as in setTimeout('...').
const quoted = `\\?['"]([^'"\\]*)\\?['"]`

var (
	// __doPostBack('ctl00$btnSearch',''), or the same in WebForm_PostBackOptions
	postBackCall = regexp.MustCompile(`(?:__doPostBack|PostBackOptions)\(\s*` + quoted + `\s*,\s*` + quoted)
	// mojarra.jsfcljs(document.getElementById('f'),{'f:go':'f:go'},'')
	facesCall = regexp.MustCompile(`jsfcljs\([^{]*\{([^}]*)\}`)
	facesPair = regexp.MustCompile(quoted + `\s*:\s*` + quoted)
	// myfaces.oam.submitForm('f','f:go')
	myFacesCall = regexp.MustCompile(`oam\.?[sS]ubmitForm\(\s*` + quoted + `\s*,\s*` + quoted)
)

// PostBack returns the fields that a handler adds, if it submits its form by way of ASP.NET or JavaServer Faces.
func PostBack(code string) (set []Assignment, ok bool) {
	if call := postBackCall.FindStringSubmatch(code); call != nil {
		return []Assignment{{"__EVENTTARGET", call[1]}, {"__EVENTARGUMENT", call[2]}}, true
	}
	if call := myFacesCall.FindStringSubmatch(code); call != nil {
		return []Assignment{{call[1] + ":_idcl", call[2]}}, true
	}
	call := facesCall.FindStringSubmatch(code)
	if call == nil {
		return nil, false
	}
	for _, pair := range facesPair.FindAllStringSubmatch(call[1], -1) {
		set = append(set, Assignment{pair[1], pair[2]})
	}
	return set, true
}
