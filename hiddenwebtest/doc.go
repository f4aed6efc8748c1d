// Package hiddenwebtest tests your strategy, judge, value source or recipe with no network and no
// waiting. This test has a strategy crawl a simulated dealer that shows at most 100 of its 500 cars
// to any one search:
//
//	func TestUnderACap(t *testing.T) {
//		site := hiddenwebtest.Cars(500, 1)
//		site.Cap = 100
//		report := hiddenwebtest.Test(t, site, hiddenweb.Config{Strategy: probe.Adaptive{}}, hiddenweb.Job{})
//		if report.Coverage() < 1 {
//			t.Errorf("found only %v", report)
//		}
//	}
//
// A [Site] serves your records behind a real HTML form, and its fields choose which habits of real
// sites it has. [Books], [Cars] and [Register] return sites that are full of generated records.
// [Test] and [Run] crawl a site and report what was found and what that cost. [NewWorld] generates a
// whole web, for testing a ranker.
//
// [Crawl] takes your own site instead, as handlers or as a recording, and compares what it finds with
// the records that you expect, or with a golden file.
//
// [CheckClassifier], [CheckValueSource], [CheckJudge] and [CheckStrategy] test that a component of
// your own keeps the rules that a crawl relies on. Each has a twin, such as [CheckStrategyOn], that
// does so on your own forms and pages.
package hiddenwebtest
