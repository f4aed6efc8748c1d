package typed

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Numbers stay text throughout, so that no digit is lost to a float.

const (
	decimalPoint style = "1,234.5"
	decimalComma style = "1.234,5"
)

var numberStyles = []style{decimalPoint, decimalComma}

func numberStyleOf(layout string) (style, error) {
	if layout != decimalPoint && layout != decimalComma {
		return "", fmt.Errorf("the layout of a number is %q or %q, not %q", decimalPoint, decimalComma, layout)
	}
	return layout, nil
}

func numberStyleIn(locale language.Tag) style {
	if strings.Contains(message.NewPrinter(locale).Sprintf("%.1f", 1.5), ",") {
		return decimalComma
	}
	return decimalPoint
}

var (
	// wholePart matches digits that are not grouped, or grouped by "_" in threes, or as in India.
	wholePart = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$`)
	groupings = strings.NewReplacer(" ", "_", "\u00a0", "_", "\u202f", "_", "\u2009", "_", "'", "_", "’", "_", ",", "_", ".", "_", "_", "?")
)

func readDecimal(text string, s style) (string, bool) {
	sign := ""
	for _, minus := range []string{"-", "−", "–"} {
		if rest, ok := strings.CutPrefix(text, minus); ok && sign == "" {
			sign, text = "-", rest
		}
	}
	if sign == "" {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, marked := strings.Cut(text, s[len(s)-2:len(s)-1])
	// A number groups its digits with one kind of mark. In "1.234 567", the space groups a fraction's.
	if strings.ContainsAny(whole, ".,") && strings.Trim(whole, "0123456789.,") != "" {
		return "", false
	}
	whole = groupings.Replace(whole)
	if !wholePart.MatchString(whole) || strings.Trim(fraction, "0123456789") != "" || fraction == "" && (marked || whole == "") {
		return "", false
	}
	number := cmp.Or(strings.TrimLeft(strings.ReplaceAll(whole, "_", ""), "0"), "0")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		number += "." + fraction
	}
	if number == "0" {
		return number, true
	}
	return sign + number, true
}

func readInteger(text string, s style) (string, bool) {
	number, ok := readDecimal(text, s)
	return number, ok && !strings.Contains(number, ".")
}

// amountIn splits "-$ 1,200.50" or "12,- Kč" into a sign, what stands before the number, it, and what follows.
var amountIn = regexp.MustCompile(`^([-−]?)([^\d−-]*?)[\s\pZ]*([-−]?[.,]?\d(?:.*\d)?)(?:[.,][-–—]+)?[\s\pZ]*(\D*)$`)

// lettersAndSigns are the currencies that are written with letters before a sign. Other letters there
// may be a multiplier, as in "1,2 M$" or "3 K€".
var lettersAndSigns = words.Set(`us$ u$ ca$ can$ cad$ c$ au$ aud$ a$ nz$ hk$ sg$ s$ mx$ mex$ nt$ r$ ar$ clp$ col$ rd$ ec$ j$ tt$ n$ usd$ cn¥ jp¥ gb£ e£`)

func isCurrency(text string) bool {
	if _, err := currency.ParseISO(text); err == nil && text == strings.ToUpper(text) {
		return true
	}
	if symbol := []rune(text); len(symbol) == 1 && unicode.Is(unicode.Sc, symbol[0]) {
		return true
	}
	return lang.Currency.Has(strings.ToLower(text)) || lettersAndSigns[strings.ToLower(text)]
}

// splitMoney fails on any word that is no currency, since "1.2 million" is not 1.2.
func splitMoney(text string) (amount, unit string, ok bool) {
	if inner, bracketed := strings.CutPrefix(text, "("); bracketed && strings.HasSuffix(inner, ")") {
		text = "-" + strings.TrimSuffix(inner, ")")
	}
	parts := amountIn.FindStringSubmatch(text)
	if parts == nil {
		return "", "", false
	}
	before, after := parts[2], parts[4]
	return parts[1] + parts[3], cmp.Or(after, before), (before == "" || isCurrency(before)) && (after == "" || isCurrency(after))
}

// Currency is the symbol or code of an amount of money, as it is written, or empty.
func Currency(text string) string {
	if _, unit, ok := splitMoney(strings.TrimSpace(text)); ok {
		return unit
	}
	return ""
}

func readMoney(text string, s style) (string, bool) {
	amount, _, ok := splitMoney(text)
	number, numeric := readDecimal(amount, s)
	whole, fraction, _ := strings.Cut(number, ".")
	return whole + "." + fraction + "00"[min(len(fraction), 2):], ok && numeric
}
