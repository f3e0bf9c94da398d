package regex_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/regex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestSearchStopsWhenAsked(t *testing.T) {
	stop := errors.New("stop")
	for _, pattern := range []string{
		`^(a*)*(a*)*(a*)*\1\2\3[^a]?\1b$`, // backtracks exponentially
		`(?=(?=(?=a*c|a)a*c|a)a*c)`,
		`(a{1,255}){1,255}c`,
	} {
		re, err := regex.Compile(pattern, regex.Options{})
		if err != nil {
			t.Fatal(err)
		}
		steps := 0
		_, err = re.Find(strings.Repeat("a", 5001)+"xb", 0, func() error {
			if steps++; steps >= 1000 {
				return stop
			}
			return nil
		})
		if !errors.Is(err, stop) || steps != 1000 {
			t.Errorf("%s: error %v after %d steps", pattern, err, steps)
		}
	}
}

func TestWorkIsLinearWithoutBackReferences(t *testing.T) {
	re, err := regex.Compile(`(a*)*(a|aa)+b`, regex.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, steps := strings.Repeat("a", 10000), 0
	matches, err := re.Matches(text, func() error {
		steps++
		return nil
	})
	if matches || err != nil || steps > len(text) {
		t.Errorf("matches %t, error %v, %d steps", matches, err, steps)
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{
		`((a{255}){255}){255}`,
		`((((((?:){255}){255}){255}){255}){255}){255}`,
		`(a{255})(\1{255})(\2{255})\3{255}`,
		strings.Repeat("(", 50000),
	} {
		if _, err := regex.Compile(pattern, regex.Options{}); !sqlerr.Is(err, sqlerr.InvalidRegularExpression) {
			t.Errorf("%.50s: error %v", pattern, err)
		}
	}
}
