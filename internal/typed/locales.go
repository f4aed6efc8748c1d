package typed

// Each locale of the library is a package that adds to every program's size and time to compile. So we
// take the languages that registers are most often kept in, and only those regions that write dates in
// another order than their language. Any other locale states no order, and its column's values decide.

import (
	"regexp"
	"strings"
	"time"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/ar"
	"github.com/go-playground/locales/be"
	"github.com/go-playground/locales/bg"
	"github.com/go-playground/locales/bs"
	"github.com/go-playground/locales/ca"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/cy"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/el"
	"github.com/go-playground/locales/en_001"
	"github.com/go-playground/locales/en_US"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/es_PA"
	"github.com/go-playground/locales/es_PR"
	"github.com/go-playground/locales/et"
	"github.com/go-playground/locales/eu"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/he"
	"github.com/go-playground/locales/hi"
	"github.com/go-playground/locales/hr"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/id"
	"github.com/go-playground/locales/is"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/ja"
	"github.com/go-playground/locales/kk"
	"github.com/go-playground/locales/ko"
	"github.com/go-playground/locales/lt"
	"github.com/go-playground/locales/lv"
	"github.com/go-playground/locales/mk"
	"github.com/go-playground/locales/mn"
	"github.com/go-playground/locales/ms"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/nn"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sk"
	"github.com/go-playground/locales/sl"
	"github.com/go-playground/locales/sq"
	"github.com/go-playground/locales/sr"
	"github.com/go-playground/locales/sr_Latn"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/th"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"github.com/go-playground/locales/uz"
	"github.com/go-playground/locales/vi"
	"github.com/go-playground/locales/zh"
	"github.com/go-playground/locales/zh_Hant_HK"
	"golang.org/x/text/language"
)

// knownLocales go by language, or by language and region or script.
var knownLocales = map[string]func() locales.Translator{
	"ar": ar.New, "be": be.New, "bg": bg.New, "bs": bs.New, "ca": ca.New, "cs": cs.New, "cy": cy.New, "da": da.New,
	"de": de.New, "el": el.New, "es": es.New, "et": et.New, "eu": eu.New, "fi": fi.New, "fr": fr.New, "he": he.New,
	"hi": hi.New, "hr": hr.New, "hu": hu.New, "id": id.New, "is": is.New, "it": it.New, "ja": ja.New, "kk": kk.New,
	"ko": ko.New, "lt": lt.New, "lv": lv.New, "mk": mk.New, "mn": mn.New, "ms": ms.New, "nb": nb.New, "nl": nl.New,
	"nn": nn.New, "pl": pl.New, "pt": pt.New, "ro": ro.New, "ru": ru.New, "sk": sk.New, "sl": sl.New, "sq": sq.New,
	"sr": sr.New, "sv": sv.New, "th": th.New, "tr": tr.New, "uk": uk.New, "uz": uz.New, "vi": vi.New, "zh": zh.New,

	"en": en_001.New, "no": nb.New, "sr-Latn": sr_Latn.New,
	"en-US": en_US.New, "en-AS": en_US.New, "en-GU": en_US.New, "en-MH": en_US.New, "en-MP": en_US.New,
	"en-PH": en_US.New, "en-PR": en_US.New, "en-UM": en_US.New, "en-VI": en_US.New,
	"es-PA": es_PA.New, "es-PR": es_PR.New,
	"zh-HK": zh_Hant_HK.New, "zh-MO": zh_Hant_HK.New, "zh-SG": zh_Hant_HK.New,
}

// localeOf is nil for a language that is not known.
func localeOf(base language.Base, region language.Region) locales.Translator {
	for _, name := range []string{base.String() + "-" + region.String(), base.String()} {
		if open, ok := knownLocales[name]; ok {
			return open()
		}
	}
	return nil
}

// sampleDay has parts that cannot be taken for each other.
var (
	sampleDay   = time.Date(2033, time.November, 22, 0, 0, 0, 0, time.UTC)
	sampleParts = regexp.MustCompile(`33|11|22`)
)

// orderIn is the order in which a locale writes a date in digits, or empty if it is not known.
func orderIn(locale locales.Translator) style {
	if locale == nil {
		return ""
	}
	parts := sampleParts.FindAllString(locale.FmtDateShort(sampleDay), -1)
	return map[string]style{"22 11 33": dayFirst, "11 22 33": monthFirst, "33 11 22": yearFirst}[strings.Join(parts, " ")]
}

// dateStyleIn is empty where the locale does not tell.
func dateStyleIn(tag language.Tag) style {
	base, _, region := tag.Raw()
	order := orderIn(localeOf(base, region))
	switch region.String() {
	case "ZZ": // there is none
		if base.String() == "en" {
			return ""
		}
		return order
	case "CA", "ZA", "PH": // several orders are in use
		if order != monthFirst {
			return ""
		}
	}
	// A site in Spanish in the United States may follow its language or its country.
	place, _ := language.Compose(region) // a region alone is always a tag
	spoken, _ := place.Base()
	if local := orderIn(localeOf(spoken, region)); local != "" && local != order {
		return ""
	}
	return order
}

// spellsYearFirst reports whether a locale puts the year first when it names the month. Swedish has
// 2024-03-05, but "5 mars 2024".
func spellsYearFirst(tag language.Tag) bool {
	base, _, region := tag.Raw()
	locale := localeOf(base, region)
	return locale != nil && sampleParts.FindString(locale.FmtDateLong(sampleDay)) == "33"
}
