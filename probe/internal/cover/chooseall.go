package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// To choose nothing from a list that takes several options mostly means "any". In an archive with a list
// of months it may mean "the latest". That is found out before all else, since every later check would
// take the missing records for the work of a cap, and every variant would be gone through twice.

// chooseAllIfWider has every query choose all the options of such a list, and then reads the root again.
func (o *opening) chooseAllIfWider(ctx context.Context, root *task) error {
	for _, list := range o.site.Space.Lists {
		a := root.answer
		if isReadWhole := a.Observation != nil && a.End == ledger.LastPage && !root.isDivided; !isReadWhole || list.All == nil {
			continue
		}
		o.site.Tactic = "choose all"
		farthest, err := o.site.Read(ctx, ledger.Trial, root.region().With(space.Choice{List: list, Index: list.Len - 1}), survey.AfterOnePage)
		if err != nil {
			return err
		}
		if farthest.Rows == 0 || farthest.New < len(farthest.Records) {
			continue // the root has some of that option's records, so it does not leave the option out
		}
		all, err := o.site.Read(ctx, ledger.Trial, root.region().With(space.Choice{List: list.All, Index: 1}), survey.AfterOnePage)
		if err != nil {
			return err
		}
		if !all.HasMatches() {
			continue // a record must have every option that is chosen
		}
		// What choosing none shows has just been read, so it need not be a variant.
		o.site.Space.Presets = slices.DeleteFunc(o.site.Space.Presets, func(preset *space.List) bool { return preset == list.All })
		o.chooseAll(list)
		if err := o.divider.close(ctx, root); err != nil {
			return err
		}
	}
	return nil
}

// chooseAllAsKnown does so at once for the lists that a recipe names. To choose none is then the variant.
func (o *opening) chooseAllAsKnown() {
	for _, list := range o.site.Space.Lists {
		if list.All == nil || len(o.known.MatchAll[list.Name]) < 2 {
			continue
		}
		o.known.MatchAll = space.Merged(o.known.MatchAll)
		delete(o.known.MatchAll, list.Name) // the list may have gained options since
		none := list.All
		o.chooseAll(list)
		none.Option = space.NewList(none.Field, []space.Option{{}, {Values: space.One(list.Name, []string{}...)}}).Option
	}
}

func (o *opening) chooseAll(list *space.List) {
	all := list.All.Option(1).Values
	o.site.Space.Opening, o.chosen = space.Merged(o.site.Space.Opening, all), space.Merged(o.chosen, all)
	list.All = nil
}
