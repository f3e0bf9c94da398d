package app_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/migrations"
)

func TestVersionGivesTheReleaseAndTheCatalogFormat(t *testing.T) {
	want := regexp.MustCompile(fmt.Sprintf(`^plumbline \d+\.\d+\.\d+ \(catalog format %d\)\n$`, migrations.Latest()))
	for _, arg := range []string{"version", "--version"} {
		var out strings.Builder
		if code := app.Run(t.Context(), app.Builtin(), []string{arg}, &out, t.Output()); code != 0 || !want.MatchString(out.String()) {
			t.Errorf("%s: exit code %d, and %q", arg, code, &out)
		}
	}
}
