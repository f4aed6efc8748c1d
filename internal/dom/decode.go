package dom

import "golang.org/x/net/html/charset"

// Decode returns a page as UTF-8, and the name of the encoding it was in.
func Decode(body []byte, contentType string) (text []byte, encoding string) {
	enc, name, _ := charset.DetermineEncoding(body, contentType)
	text, err := enc.NewDecoder().Bytes(body)
	if err != nil {
		return body, "utf-8"
	}
	return text, name
}
