package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

// Advice is what an operator needs to know about one offending object.
type Advice struct {
	Outlook verdict.Outlook
	// Ranges is how many of the object's ranges offend.
	Ranges          int
	Problem, Remedy string
}

// A finding stands for all of an object's violations of one kind in one variant.
type finding struct {
	// example is the first with the worst outlook.
	example verdict.Verdict
	ranges  int
	detail  string
}

// Advise sums up an object's violations in the variants given, in words. Given both, it says what they have in common
// once, and marks the rest.
func (r *Report) Advise(o *Object, variants ...verdict.Variant) Advice {
	if o.Ranges == 0 {
		return Advice{Outlook: verdict.Unknown, Problem: NoRangesMessage, Remedy: "see that the topology lists all ranges"}
	}
	findings, ranges := r.findings(o, variants)
	advice := Advice{Ranges: ranges}
	var problems []string
	var remedies []verdict.Remedy
	for _, f := range findings {
		advice.Outlook = max(advice.Outlook, f.example.Reason.Outlook())
		shared := slices.ContainsFunc(findings, f.twin)
		problems = appendNew(problems, r.problem(o, f, len(variants) > 1 && !shared))
		remedies = mergeRemedy(remedies, r.Remedy(f.example))
	}
	var sentences []string
	for _, remedy := range remedies {
		sentences = append(sentences, remedy.String())
	}
	if advice.Outlook == verdict.Wait && o.Outlooks[verdict.Requested] == verdict.OK {
		sentences = append(sentences, "it is now placed as its zone asks, and the tenant's bounds will move it")
	}
	advice.Problem, advice.Remedy = strings.Join(problems, "; "), strings.Join(sentences, "; ")
	return advice
}

func mergeRemedy(remedies []verdict.Remedy, next verdict.Remedy) []verdict.Remedy {
	i := slices.IndexFunc(remedies, func(r verdict.Remedy) bool { return r.Before == next.Before && r.After == next.After })
	if i < 0 {
		return append(remedies, next)
	}
	for _, item := range next.Items {
		remedies[i].Items = appendNew(remedies[i].Items, item)
	}
	return remedies
}

// findings returns the worst first, and the number of offending ranges.
func (r *Report) findings(o *Object, variants []verdict.Variant) (findings []finding, ranges int) {
	var table [verdict.VariantCount][verdict.KindCount]finding
	last := -1
	for _, i := range o.Verdicts {
		v := r.Verdicts[i]
		if !slices.Contains(variants, v.Variant) {
			continue
		}
		if int(v.Range) != last {
			last = int(v.Range)
			ranges++
		}
		f := &table[v.Variant][v.Kind]
		if f.ranges++; f.ranges == 1 || v.Reason.Outlook() > f.example.Reason.Outlook() {
			f.example = v
		}
	}
	for _, f := range slices.Concat(table[verdict.Bounded][:], table[verdict.Requested][:]) {
		if f.ranges > 0 {
			f.detail = r.Detail(f.example)
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return findings, ranges
}

// urgency puts a range that takes no writes before any outlook.
func (f finding) urgency() verdict.Outlook {
	if f.example.Kind == verdict.Unavailable {
		return verdict.Never + 1
	}
	return f.example.Reason.Outlook()
}

// twin reports whether other is the same finding in the other variant.
func (f finding) twin(other finding) bool {
	return f.example.Variant != other.example.Variant && f.example.Kind == other.example.Kind &&
		f.example.Range == other.example.Range && f.ranges == other.ranges && f.detail == other.detail
}

func (r *Report) problem(o *Object, f finding, nameVariant bool) string {
	text := f.example.Kind.String()
	if nameVariant {
		text += [...]string{verdict.Requested: " without bounds", verdict.Bounded: " with bounds"}[f.example.Variant]
	}
	switch id := r.System.Ranges.ID(int(f.example.Range)); {
	case f.ranges > 1:
		text += fmt.Sprintf(" in %d ranges, such as %d", f.ranges, id)
	case o.Ranges > 1:
		text += fmt.Sprintf(" in range %d", id)
	}
	return text + ": " + f.detail
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
