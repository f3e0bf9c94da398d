package console

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A cell is a value as it is shown.
type cell struct {
	Text, Link string
	// Note goes under the text.
	Note   string
	Style  style
	Badges []badge
	// Pips draw a count of replicas, with a class for each.
	Pips []string
	// At is set for a time, which Text then gives roughly.
	At time.Time
}

// A style is a class of console.css, and so is a tone.
type style string

const (
	asCode    style = "code"
	asProse   style = "prose"
	asRemoved style = "removed"
	asAdded   style = "added"
)

type tone string

const (
	good    tone = "good"
	calm    tone = "calm"
	warning tone = "warning"
	bad     tone = "bad"
)

var tones = map[string]tone{
	"ok": good, "running": good, "current": good, "met": good, "accepted": good, "reverted": good,
	"wait": calm, "additive": calm, "rule": calm, "features": calm, "sync": calm, "system": calm,
	"outdated": warning, "manual": warning, "unknown": warning, "paused": warning, "clamped": warning, "unhealthy": warning, "too many": warning,
	"never": bad, "blocked": bad, "breaking": bad, "stalled": bad, "failing": bad, "too few": bad,
}

// A badge is a word from one of our own vocabularies. Its colour only repeats what it says.
type badge string

// Tone is "" for a word that is neither good nor bad.
func (b badge) Tone() tone { return tones[string(b)] }

func badges(words ...string) (list []badge) {
	for _, word := range words {
		if word != "" {
			list = append(list, badge(word))
		}
	}
	return list
}

// A number is a count, which prints with thousands separators.
type number int

func (n number) String() string {
	digits := strconv.Itoa(int(n))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n).String() + " " + many
}

// joined leaves out empty parts.
func joined(separator string, parts ...string) string {
	var given []string
	for _, part := range parts {
		if part != "" {
			given = append(given, part)
		}
	}
	return strings.Join(given, separator)
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }

// These show one column of a row.

func textOf(name string) func(row) cell {
	return func(r row) cell { return cell{Text: r[name]} }
}

func codeOf(name string) func(row) cell {
	return func(r row) cell { return cell{Text: r[name], Style: asCode} }
}

func proseOf(name, note string) func(row) cell {
	return func(r row) cell { return cell{Text: r[name], Note: r[note], Style: asProse} }
}

func badgeOf(name string) func(row) cell {
	return func(r row) cell { return cell{Badges: badges(r[name])} }
}

func countOf(name string) func(row) cell {
	return func(r row) cell {
		if r[name] == "" {
			return cell{}
		}
		return cell{Text: number(r.Int(name)).String()}
	}
}

func timeOf(name string) func(row) cell {
	return func(r row) cell {
		at, ok := parseTime(r[name])
		if !ok {
			return cell{Text: r[name]}
		}
		return cell{Text: ago(time.Since(at)), At: at}
	}
}

func statusOf(r row) cell { return cell{Badges: badges(r["status"]), Note: r["error"]} }

// parseTime reads a timestamptz as a new session writes it.
func parseTime(text string) (time.Time, bool) {
	at, err := time.Parse("2006-01-02 15:04:05.999999-07", text)
	return at.UTC(), err == nil
}

func ago(d time.Duration) string {
	switch {
	case d < -time.Minute:
		return "in the future"
	case d < time.Second:
		return "just now"
	case d < time.Minute:
		return fmt.Sprintf("%d s ago", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	}
	return fmt.Sprintf("%d days ago", d/(24*time.Hour))
}
