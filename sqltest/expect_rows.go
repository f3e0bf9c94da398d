package sqltest

import (
	"crypto/md5"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	rowSort   = "rowsort"
	valueSort = "valuesort"
)

// expectRows is `query`. With type letters it has the original layout, a value
// per line; without them, a row per line.
type expectRows struct {
	letters      string
	sort         string
	label        string
	names, types bool
}

func (q expectRows) judge(r *runner, rec *record, got outcome) *mismatch {
	switch {
	case got.failure != nil:
		return unexpectedError(got)
	case q.letters != "":
		return q.judgeValues(r, rec, got)
	default:
		return q.judgeRows(r, rec, got)
	}
}

var hashLine = regexp.MustCompile(`^\d+ values hashing to [0-9a-f]{32}\s*$`)

func (q expectRows) judgeValues(r *runner, rec *record, got outcome) *mismatch {
	if len(got.columns) != len(q.letters) {
		return &mismatch{message: fmt.Sprintf("expected %d columns (%s), got %d", len(q.letters), q.letters, len(got.columns))}
	}
	values := q.coercedValues(got)
	hash := fmt.Sprintf("%d values hashing to %x", len(values), md5.Sum([]byte(strings.Join(append(slices.Clip(values), ""), "\n"))))
	if earlier, ok := r.labelHashes[q.label]; ok && earlier != hash {
		return &mismatch{message: fmt.Sprintf("expected %s, as an earlier query labelled %s gave; got %s", earlier, q.label, hash)}
	}

	// Either spelling of the right result passes; the threshold picks the one to write.
	want := trimEnds(r.variables.expandAll(rec.expected.lines))
	if slices.Equal(want, []string{hash}) || slices.Equal(want, trimEnds(values)) {
		if q.label != "" {
			r.labelHashes[q.label] = hash
		}
		return nil
	}
	written := values
	if r.hashThreshold > 0 && len(values) > r.hashThreshold || slices.ContainsFunc(values, isUnwritable) {
		written = []string{hash}
	}
	shown := values
	if len(want) == 1 && hashLine.MatchString(want[0]) {
		shown = []string{hash}
	}
	if q.label != "" && r.options.Rewrite && rec.retry == 0 {
		r.labelHashes[q.label] = hash
	}
	return &mismatch{message: diff(want, shown), fix: rec.replaceBlock(r.variables.contract(written, rec.expected.lines))}
}

// isUnwritable is true of a value that would not be read back as one.
func isUnwritable(value string) bool { return isBlank(value) || isComment(value) }

func (q expectRows) coercedValues(got outcome) []string {
	rows := make([][]string, len(got.rows))
	for i, row := range got.rows {
		for j, v := range row {
			rows[i] = append(rows[i], coerce(v, q.letters[j], got.columns[j]))
		}
	}
	if q.sort == rowSort {
		slices.SortFunc(rows, slices.Compare)
	}
	values := slices.Concat(rows...)
	if q.sort == valueSort {
		slices.Sort(values)
	}
	return values
}

func (q expectRows) judgeRows(r *runner, rec *record, got outcome) *mismatch {
	var names, types []value
	for _, c := range got.columns {
		names, types = append(names, value{text: c.name}), append(types, value{text: c.typeName})
	}
	var lines []string
	if q.names {
		lines = append(lines, renderRow(names))
	}
	if q.types {
		lines = append(lines, renderRow(types))
	}
	headings := len(lines)
	for _, row := range got.rows {
		if q.sort != valueSort {
			lines = append(lines, renderRow(row))
			continue
		}
		for _, v := range row {
			lines = append(lines, renderCell(v, true))
		}
	}
	want := trimEnds(r.variables.expandAll(rec.expected.lines))
	if q.sort == rowSort || q.sort == valueSort {
		slices.Sort(lines[headings:])
		slices.Sort(want[min(headings, len(want)):])
	}
	return compareBlock(r, rec, want, lines)
}

func compareBlock(r *runner, rec *record, want, got []string) *mismatch {
	if want = trimEnds(want); slices.Equal(want, got) {
		return nil
	}
	return &mismatch{message: diff(want, got), fix: rec.replaceBlock(r.variables.contract(got, rec.expected.lines))}
}

// trimEnds drops trailing blanks, which editors add and remove unasked.
func trimEnds(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimRight(line, " \t")
	}
	return trimmed
}
