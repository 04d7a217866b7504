package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer"
)

const (
	// dropDelay is how long someone at a terminal has to keep what is about to be dropped.
	dropDelay = 10 * time.Second
	// maxDropsShown keeps the advice on the screen.
	maxDropsShown = 20
)

// announceDrops says what the flags are about to delete from the mirror.
func announceDrops(ctx context.Context, out *console, mirror *syncer.Syncer) error {
	drops, err := mirror.Unselected(ctx)
	if err != nil || len(drops) == 0 {
		return err
	}
	slices.SortStableFunc(drops, func(a, b syncer.Unselected) int { return cmp.Compare(b.Objects, a.Objects) })
	out.println("These are about to be dropped from the mirror, because the flags and --config no longer select them:")
	for _, drop := range drops[:min(len(drops), maxDropsShown)] {
		out.println(fmt.Sprintf("  %s (%s)", drop.Resource, plural(drop.Objects, "object")))
	}
	if len(drops) > maxDropsShown {
		out.println(fmt.Sprintf("  and %d more", len(drops)-maxDropsShown))
	}
	keepsDefault := func(text string) bool { return text == "bound" || text == "*" || strings.HasPrefix(text, "+") }
	if given := mirror.Resources; len(given) > 0 && !slices.ContainsFunc(given, keepsDefault) {
		out.println("To add to the default, which is all that APIBindings bind, use --resources=" + shellWord("+"+strings.Join(given, ",")) + ".")
	}
	if out.terminal && drops[0].Objects > 0 {
		out.println(fmt.Sprintf("Press Ctrl-C within %s to keep them.", dropDelay))
		sleep.For(ctx, dropDelay)
	}
	return ctx.Err()
}
