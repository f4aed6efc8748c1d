package archive

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestAJobIsBrokenIfItLostASite(t *testing.T) {
	for _, c := range []struct {
		cause   probe.Cause
		records int // of the site with the gap
		broken  bool
	}{
		{probe.GapFailed, 0, true},
		{probe.GapFailed, 5, false},
		{probe.GapOutage, 5, true},
		{probe.GapBlocked, 5, true},
		{probe.GapCount, 0, false},
	} {
		gaps := []probe.Gap{{Cause: c.cause}}
		forms := []store.Form{{Site: "a", Report: probe.Report{Records: 100}}, {Site: "b", Report: probe.Report{Records: c.records, Gaps: gaps}}}
		v := jobView{JobInfo: store.JobInfo{Finished: true}}
		if v.noteBreakdown(forms, gaps); v.Finished == c.broken || (v.Error != "") != c.broken {
			t.Errorf("%+v: finished is %t, with the error %q", c, v.Finished, v.Error)
		}
	}
}
