package sqltest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const separator = "----"

type parser struct {
	lines   []string
	next    int
	options Options
}

func parse(file *script, options Options) ([]*record, error) {
	p := &parser{lines: file.lines, options: options}
	var records []*record
	for {
		for p.next < len(p.lines) && (isBlank(p.lines[p.next]) || isComment(p.lines[p.next])) {
			p.next++
		}
		if p.next == len(p.lines) {
			break
		}
		rec := &record{}
		if err := p.record(rec); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file.path, rec.line+1, err)
		}
		records = append(records, rec)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: the file holds no records", file.path)
	}
	return records, nil
}

func isBlank(line string) bool   { return strings.TrimSpace(line) == "" }
func isComment(line string) bool { return strings.HasPrefix(line, "#") }

// take returns the current record's next line. Comments vanish.
func (p *parser) take() (line string, ok bool) {
	next := p.next
	for next < len(p.lines) && isComment(p.lines[next]) {
		next++
	}
	if next == len(p.lines) || isBlank(p.lines[next]) {
		return "", false
	}
	p.next = next + 1
	return p.lines[next], true
}

func (p *parser) record(rec *record) error {
	for {
		header, ok := p.take()
		if !ok {
			return fmt.Errorf("%s applies to one record, which must follow with no blank line between", rec.keyword)
		}
		words := strings.Fields(header)
		if comment := slices.IndexFunc(words, isComment); comment > 0 {
			words = words[:comment]
		}
		rec.line, rec.keyword, rec.args = p.next-1, words[0], words[1:]
		switch rec.keyword {
		case "skipif", "onlyif", "connection", "retry":
			if err := p.prefix(rec); err != nil {
				return err
			}
		case "statement", "query", "let":
			if err := p.header(rec, header); err != nil {
				return err
			}
			return p.body(rec)
		default:
			return p.directive(rec)
		}
	}
}

func (p *parser) prefix(rec *record) (err error) {
	switch {
	case rec.keyword == "retry" && len(rec.args) == 0:
		rec.retry = p.options.Timeout
	case rec.keyword == "retry":
		if rec.retry, err = time.ParseDuration(strings.Join(rec.args, " ")); err != nil {
			return errors.New("retry takes nothing, or a duration such as 10s")
		}
	case len(rec.args) == 0:
		return fmt.Errorf("%s needs a name", rec.keyword)
	case rec.keyword == "connection":
		rec.connection = rec.args[0]
	default:
		rec.conditions = append(rec.conditions, condition{strings.ToLower(rec.args[0]), rec.keyword == "onlyif"})
	}
	return nil
}

func (p *parser) directive(rec *record) error {
	if _, ok := p.options.extensions.Commands[rec.keyword]; ok {
		return nil
	}
	d, ok := directives[rec.keyword]
	if !ok {
		return fmt.Errorf("unknown record %q: expected statement, query, let or a directive (a blank line ends a record)", rec.keyword)
	}
	if !d.args.MatchString(strings.Join(rec.args, " ")) {
		return fmt.Errorf("expected %q", d.usage)
	}
	return nil
}

// messageHeader splits off the free text of `statement error (42P01) a regex`.
var messageHeader = regexp.MustCompile(`^\s*\S+\s+\S+\s*(?:\(([0-9A-Z]{5})\)(?:\s+|$))?(.*?)\s*$`)

func (p *parser) header(rec *record, header string) error {
	mode := ""
	if len(rec.args) > 0 {
		mode = rec.args[0]
	}
	switch {
	case rec.keyword == "let":
		if len(rec.args) != 1 || !variableName.MatchString(mode) {
			return errors.New(`expected "let NAME"`)
		}
		rec.expect = capture{variable: mode}
	case mode == "error", mode == "notice" && rec.keyword == "statement":
		parts := messageHeader.FindStringSubmatch(header)
		pattern := messagePattern{code: parts[1], regex: parts[2]}
		if _, err := regexp.Compile(variableReference.ReplaceAllString(pattern.regex, "x")); err != nil {
			return err
		}
		if rec.expect = expectError(pattern); mode == "notice" {
			rec.expect = expectNotice(pattern)
		}
	case rec.keyword == "query":
		return p.queryHeader(rec)
	case mode == "ok" && len(rec.args) == 1:
		rec.expect = expectSuccess{}
	case mode == "count" && len(rec.args) == 2:
		count, err := strconv.ParseInt(rec.args[1], 10, 64)
		if err != nil {
			return fmt.Errorf("statement count needs a number, not %q", rec.args[1])
		}
		rec.expect = expectCount(count)
	default:
		return errors.New(`expected "statement ok", "statement count N", "statement error" or "statement notice"`)
	}
	return nil
}

func (p *parser) queryHeader(rec *record) error {
	var q expectRows
	words := strings.Fields(strings.ReplaceAll(strings.Join(rec.args, " "), ",", " "))
	if len(words) > 0 && strings.Trim(words[0], "ITR") == "" {
		q.letters, words = words[0], words[1:]
	}
	for _, word := range words {
		switch {
		case word == "nosort", word == rowSort, word == valueSort:
			q.sort = word
		case word == "retry":
			rec.retry = p.options.Timeout
		case word == "colnames":
			q.names = true
		case word == "coltypes":
			q.types = true
		case q.letters != "" && q.label == "":
			q.label = word
		default:
			return fmt.Errorf("unknown query option %q: expected type letters (I, R, T), nosort, rowsort, valuesort, colnames, coltypes or retry", word)
		}
	}
	if q.letters != "" && (q.names || q.types) {
		return errors.New("colnames and coltypes belong to the row-per-line layout: leave the type letters out")
	}
	rec.expect = q
	return nil
}

func (p *parser) body(rec *record) error {
	var sql []string
	for !rec.expected.present {
		line, ok := p.take()
		if !ok {
			rec.expected.from = p.next
			break
		}
		if strings.TrimSpace(line) == separator {
			rec.expected.present, rec.expected.from = true, p.next-1
		} else {
			sql = append(sql, line)
		}
	}
	for line, ok := p.take(); ok; line, ok = p.take() {
		rec.expected.lines = append(rec.expected.lines, line)
	}
	rec.sql, rec.expected.to = strings.Join(sql, "\n"), p.next
	if rec.sql == "" {
		return fmt.Errorf("%s has no SQL: it must follow with no blank line between", rec.keyword)
	}
	switch rec.expect.(type) {
	case expectRows, expectError, expectNotice:
	default:
		if rec.expected.present {
			return errors.New("this record takes no results: use query")
		}
	}
	return nil
}
