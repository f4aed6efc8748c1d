package dom

import "testing"

func TestXHTMLIsRespelled(t *testing.T) {
	const xhtml, root = "application/xhtml+xml", `<html xmlns="http://www.w3.org/1999/xhtml">`
	const declaration = `<?xml version="1.0" encoding="ISO-8859-2"?>`
	for _, c := range []struct{ contentType, page, want string }{
		{xhtml, `<script src="a/"/><p>a`, `<script src="a/"></script><p>a`},
		{xhtml + "; charset=utf-8", `<textarea name="a" /><br/><div/>`, `<textarea name="a" ></textarea><br/><div></div>`},
		{xhtml, `<p><![CDATA[a > <b/>]]></p><!-- <i/> -->`, `<p>a &gt; &lt;b/&gt;</p><!-- <i/> -->`},
		{xhtml, `<script><![CDATA[ "<b/>" ]]></script><a`, `<script><![CDATA[ "<b/>" ]]></script><a`},
		{xhtml, declaration + "<p>\xb3</p>", declaration + "<p>ł</p>"},
		{"text/xml", root + `<title/>`, root + `<title></title>`},
		{"text/xml", `<feed><title/>`, `<feed><title/>`},
		{"text/html", root + `<script/>`, root + `<script/>`},
	} {
		if got, _ := Decode([]byte(c.page), c.contentType); string(got) != c.want {
			t.Errorf("%s as %s: got %s", c.page, c.contentType, got)
		}
	}
}
