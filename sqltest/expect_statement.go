package sqltest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// expectSuccess is `statement ok`.
type expectSuccess struct{}

func (expectSuccess) judge(_ *runner, _ *record, got outcome) *mismatch { return unexpectedError(got) }

func unexpectedError(got outcome) *mismatch {
	if got.failure == nil {
		return nil
	}
	return &mismatch{message: "expected success, got:\n" + indent(got.failure.String())}
}

// expectCount is `statement count N`.
type expectCount int64

func (want expectCount) judge(_ *runner, rec *record, got outcome) *mismatch {
	if got.failure != nil || got.affected == int64(want) {
		return unexpectedError(got)
	}
	return &mismatch{
		message: fmt.Sprintf("expected a count of %d, got %d", want, got.affected),
		fix:     rec.replaceHeader(fmt.Sprintf("statement count %d", got.affected)),
	}
}

// capture is `let NAME`.
type capture struct{ variable string }

func (c capture) judge(r *runner, _ *record, got outcome) *mismatch {
	if got.failure != nil {
		return unexpectedError(got)
	}
	if len(got.rows) != 1 || len(got.columns) != 1 || got.rows[0][0].null {
		return &mismatch{message: fmt.Sprintf("expected one value that is not NULL, got %d rows of %d columns", len(got.rows), len(got.columns))}
	}
	r.variables[c.variable] = got.rows[0][0].text
	return nil
}

// A messagePattern is an optional SQLSTATE and an optional regular expression,
// which is sought in the message, its detail and its hint.
type messagePattern struct{ code, regex string }

func (p messagePattern) matches(m message, v variables) bool {
	found, err := regexp.MatchString("(?m)"+v.expandWith(p.regex, regexp.QuoteMeta), strings.Join([]string{m.text, m.detail, m.hint}, "\n"))
	return err == nil && found && (p.code == "" || p.code == m.code)
}

func (p messagePattern) String() string {
	if p.code == "" {
		return p.regex
	}
	return strings.TrimSpace("(" + p.code + ") " + p.regex)
}

// judgeMessages wants one of messages to match and, if the record has a block,
// all of them to be spelled out there. Only a block is rewritten: a pattern
// says what the test is about.
func (p messagePattern) judgeMessages(r *runner, rec *record, kind string, messages []message) *mismatch {
	var lines []string
	for _, m := range messages {
		for line := range strings.Lines(m.String()) {
			lines = append(lines, renderCell(value{text: strings.TrimRight(line, " \t\n")}, true))
		}
	}
	if !slices.ContainsFunc(messages, func(m message) bool { return p.matches(m, r.variables) }) {
		want := strings.TrimSpace(kind + " " + p.String())
		if len(messages) == 0 {
			return &mismatch{message: fmt.Sprintf("expected %s, got success with no %s", want, kind)}
		}
		return &mismatch{message: fmt.Sprintf("expected %s, got:\n%s", want, indent(strings.Join(lines, "\n")))}
	}
	if !rec.expected.present {
		return nil
	}
	return compareBlock(r, rec, r.variables.expandAll(rec.expected.lines), lines)
}

// expectError is `statement error` or `query error`.
type expectError messagePattern

func (e expectError) judge(r *runner, rec *record, got outcome) *mismatch {
	var failures []message
	if got.failure != nil {
		failures = append(failures, *got.failure)
	}
	return messagePattern(e).judgeMessages(r, rec, "error", failures)
}

// expectNotice is `statement notice`.
type expectNotice messagePattern

func (e expectNotice) judge(r *runner, rec *record, got outcome) *mismatch {
	if got.failure != nil {
		return unexpectedError(got)
	}
	return messagePattern(e).judgeMessages(r, rec, "notice", got.notices)
}
