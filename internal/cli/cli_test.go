package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/plumbline-db/plumbline/internal/server"
)

// invocation finds the command in a line of shell.
var invocation = regexp.MustCompile(`(?m)^\s*(?:[A-Z_]+=\S+ )?plumbline (.*)$`)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, cmd := range append(Root(server.Plugins{}).Commands(), Root(server.Plugins{})) {
		examples := invocation.FindAllStringSubmatch(cmd.Example, -1)
		if len(examples) == 0 {
			t.Errorf("%s has no example", cmd.Name())
		}
		for _, example := range examples {
			words, err := exec.Command("sh", "-fc", `printf '%s\n' `+example[1]).Output()
			if err != nil {
				t.Fatalf("%s: %v", example[0], err)
			}
			found, args, err := Root(server.Plugins{}).Find(strings.Split(strings.TrimSpace(string(words)), "\n"))
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

func TestEveryFlagIsAVariable(t *testing.T) {
	samples := map[string]string{
		"string": "text", "stringArray": "text", "bool": "true", "duration": "7s", "size": "3MiB", "count": "600", "max-schema-depth": "7",
		"format": "json", "log-format": "json", "log-level": "warn", "fail-on": "any",
	}
	for _, cmd := range Root(server.Plugins{}).Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			t.Run(cmd.Name()+"/"+flag.Name, func(t *testing.T) {
				want, special := samples[flag.Name]
				if !special {
					want = samples[flag.Value.Type()]
				}
				t.Setenv(Variable(flag.Name), want)
				t.Cleanup(func() { _ = flag.Value.Set(flag.DefValue) }) // some limits are the process's
				if err := readEnvironment(cmd.Flags()); err != nil || want == "" || strings.Trim(flag.Value.String(), "[]") != want {
					t.Errorf("%s=%s gave %s, %v", Variable(flag.Name), want, flag.Value, err)
				}
			})
		})
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"chek":                                  "Did you mean this?\n  check\n",
		"check --fail-on some":                  "want one of breaking, any",
		"check --init a --url b":                "give either --url",
		"check --baseline a":                    "go with --init",
		"check --init a --update-baseline":      "needs --baseline FILE",
		"check --init absent.sql":               "--init: open absent.sql: no such file",
		"sql -c a -f b":                         "give either -c or --file",
		"sql postgres://u:hunter2@127.0.0.1":    "sql takes only flags",
		"serve postgres://u:hunter2@127.0.0.1":  "serve takes only flags",
		"serve --parameters-interval -1s":       "want a duration above 0",
		"serve --max-sql-depth 4001":            "want a whole number from 500 to 4000",
		"backup":                                "backup takes one FILE",
		"backup --data-dir absent first.backup": "there is no catalog in absent",
	} {
		var stdout, stderr strings.Builder
		code := Run(t.Context(), strings.Fields(line), server.Plugins{}, &stdout, &stderr)
		if said := stderr.String(); code != exitFailure || stdout.Len() > 0 || !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
			t.Errorf("%s: exit %d, and %q; want %q", line, code, said, want)
		}
	}
}
