package typed

import (
	"strings"
	"testing"
	"time"
)

// "!" marks a value that does not parse, and "?" one that has two readings.
func TestColumns(t *testing.T) {
	for _, tc := range []struct{ kind, layout, locale, values, want string }{
		{"date", "", "", "03/04/2024|25/04/2024|04/26/2024|26/04/2024", "2024-04-03|2024-04-25|!|2024-04-26"},
		{"date", "", "", "03/04/24|10/26/17 2:05 PM", "2024-03-04|2017-10-26T14:05:00"},
		{"date", "", "", "03/04/2024|05/05/2024|2024-01-02", "?|2024-05-05|2024-01-02"},
		{"date", "", "", "13/04/2024|04/13/2024|03/04/2024", "2024-04-13|2024-04-13|?"},
		{"date", "", "", "03.04.2024|31.02.2024", "2024-04-03|!"},
		{"date", "", "en", "03/04/2024", "?"},
		{"date", "", "en-US", "03/04/2024|13/04/2024", "2024-03-04|!"},
		{"date", "", "pt_BR", "03/04/2024", "2024-04-03"},
		{"date", "yyyymmdd", "", "20240403", "2024-04-03"},
		{"date", "", "", "March 4th, 2024|Mon, 4 Mar 2024|4. März 2024|4 de marzo de 2024|4 marca 2024 r.|1er août 2024|4 марта 2024 г.",
			"2024-03-04|2024-03-04|2024-03-04|2024-03-04|2024-03-04|2024-08-01|2024-03-04"},
		{"date", "", "", "before 3 May 2024|May 2024|2024|2024-03-04 25:00|2024-03-04T10:00:00+02:00", "!|!|!|!|2024-03-04T10:00:00+02:00"},
		{"date", "", "en-GB", "20120305|05032012|01020304|05/03/0305", "2012-03-05|2012-03-05|!|!"},
		{"date", "", "es-PR", "03/04/2024", "2024-03-04"},
		{"date", "", "es-MX", "03/04/2024", "2024-04-03"},
		{"date", "", "en-FR", "03/04/2024", "2024-04-03"},
		{"date", "", "es-US", "03/04/2024", "?"},
		{"date", "", "chr", "03/04/2024", "?"},
		{"date", "", "hr", "5. listopada 2024.|5. listopad 2024.|5 Oct 2024|5 marca 2024", "2024-10-05|2024-10-05|2024-10-05|!"},
		{"date", "", "pl", "5 listopada 2024", "2024-11-05"},
		{"date", "", "fi", "5. marraskuuta 2024|5 mar 2024", "2024-11-05|!"},
		{"date", "", "no", "5. desember 2024", "2024-12-05"},
		{"date", "", "sv", "5 mars 24|24-03-05", "2024-03-05|2024-03-05"},
		{"date", "", "", "5. listopada 2024|5. března 2024|2024년 3월 5일|2024年3月5日", "!|2024-03-05|2024-03-05|2024-03-05"},
		{"date", "", "cs", "úterý 5. března 2024|5. července 2024 14:05|5. června 2024", "2024-03-05|2024-07-05T14:05:00|2024-06-05"},
		{"date", "", "th", "5/3/2567|29 กุมภาพันธ์ พ.ศ. 2567|5 มี.ค. 2567|5/3/2024|5/3/67", "2024-03-05|2024-02-29|2024-03-05|2024-03-05|!"},
		{"date", "", "", "25/3/2567|2567-03-05T00:00:00Z|1402/05/12|5 May 1402|9999-12-31", "!|!|!|1402-05-05|9999-12-31"},
		{"date", "", "de", "12.05.1402", "1402-05-12"},
		{"date", "", "fa", "1402/05/12", "!"},
		{"date", "", "", "2024-03-05T00:00:00.000|2024-03-05T10:00:00+0100|Tue, 5 Mar 2024 10:00:00 -0500|2024-03-05 10:00:00.5+00|2024-03-05 10:00-11:00",
			"2024-03-05T00:00:00|2024-03-05T10:00:00+01:00|2024-03-05T10:00:00-05:00|2024-03-05T10:00:00Z|!"},
		{"date", "", "", "5 May - June 2024|to 5 May 2024|mar 7 mayo 2024|terça-feira, 5 de março de 2024", "!|!|2024-05-07|2024-03-05"},
		{"money", "", "fr", "1,2 M$|3 MD€|4 K£|MM$ 5|1,2 R$|CA$ 3|4 $ CA|5 $", "!|!|!|!|1.20|3.00|!|5.00"},
		{"decimal", "", "de", "1.234 567|1 234 567", "!|1234567"},
		{"decimal", "", "", "1.234|12,50|1 234 567,8|−0,5|1.5", "1234|12.5|1234567.8|-0.5|!"},
		{"decimal", "", "", "1.234|7", "?|7"},
		{"decimal", "", "", "1.234|0.125|12,34,567.5|1e3|-|1_000", "1.234|0.125|1234567.5|!|!|!"},
		{"decimal", "", "de-CH", "1'234.5", "1234.5"},
		{"integer", "", "", "1,234|007|12.00|12.5|99999999999999999999", "1234|7|12|!|99999999999999999999"},
		{"money", "", "", "$1,200|($3.5)|-US$ 4.25|7 USD|$1.2m|from $5|$5 - $9|$.50", "1200.00|-3.50|-4.25|7.00|!|!|!|0.50"},
		{"money", "", "de", "1.200 €|12,- Kč|EUR -3,456|3 M€", "1200.00|12.00|-3.456|!"},
		{"boolean", "", "", "Yes|nein|✓|maybe", "true|false|true|!"},
		{"url", "", "", "/a?b|doc.pdf|www.b.example|n/a|javascript:x.y()", "https://a.example/a?b|https://a.example/x/doc.pdf|https://www.b.example/|!|!"},
	} {
		r, err := NewReader(tc.kind, tc.layout, tc.locale)
		if err != nil {
			t.Fatal(err)
		}
		values := strings.Split(tc.values, "|")
		for _, text := range values {
			r.Observe(text)
		}
		r.Settle()
		r.Base = "https://a.example/x/y"
		var got []string
		for _, text := range values {
			value, outcome := r.Read(text)
			if outcome != Parsed && value != text {
				t.Errorf("%q lost its text: %q", text, value)
			}
			got = append(got, map[Outcome]string{Parsed: value, Unparsed: "!", Ambiguous: "?"}[outcome])
		}
		if strings.Join(got, "|") != tc.want {
			t.Errorf("%s %s:\n got %s\nwant %s", tc.kind, tc.values, strings.Join(got, "|"), tc.want)
		}
	}
}

// A date as its own locale writes it is never read as another day, whether or not the locale is stated.
func TestEveryLocaleReadsItsOwnDates(t *testing.T) {
	for name, open := range knownLocales {
		locale := open()
		stated, _ := NewReader("date", "", name)
		unstated, _ := NewReader("date", "", "")
		for month := time.January; month <= time.December; month++ {
			day := time.Date(2024, month, 5, 0, 0, 0, 0, time.UTC)
			for _, text := range []string{locale.FmtDateMedium(day), locale.FmtDateLong(day), locale.FmtDateFull(day)} {
				for _, r := range []*Reader{stated, unstated} {
					if got, outcome := r.Read(text); outcome == Parsed && got != day.Format(time.DateOnly) {
						t.Errorf("%s: %q is read as %s", name, text, got)
					}
				}
			}
		}
	}
}

// What a reader writes, it reads again as the same.
func FuzzRead(f *testing.F) {
	for _, text := range []string{"1.234,50 €", "(3.50)", "4. März 2024", "25/04/24 2:05 pm", "1 234", "yes", "../a b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, layout := range map[string]string{"integer": "1,234.5", "decimal": "1,234.5", "money": "1,234.5", "date": "yyyy-mm-dd", "boolean": ""} {
			open, _ := NewReader(name, "", "")
			open.Observe(text)
			open.Settle()
			value, outcome := open.Read(text)
			stated, _ := NewReader(name, layout, "")
			if again, _ := stated.Read(value); outcome == Parsed && again != value {
				t.Errorf("as %s, %q is %q, and that is %q", name, text, value, again)
			}
		}
	})
}
