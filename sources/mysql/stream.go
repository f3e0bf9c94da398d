package mysql

import (
	"bytes"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/plumbline-db/plumbline/sources"
)

// definitionWord finds DDL without parsing it, so no statement can be too odd. A false alarm costs one check.
var definitionWord = regexp.MustCompile(`(?i)(?:\b|\d)(?:ALTER|CREATE|DROP|RENAME)\b`)

// A stream turns the events of a binary log into hints and counts.
type stream struct {
	*checker
	report  func(sources.Event)
	inScope func(sources.TableName) bool
	// schemas are the scope's, in lower case; nil if it reaches into any.
	schemas []string
	read    executed
	seed    maphash.Seed
	layouts map[sources.TableName]uint64
}

func newStream(c *checker, names settings, start executed, report func(sources.Event)) *stream {
	s := &stream{
		checker: c, report: report, inScope: c.scope.Matcher(names.foldsCase), read: start,
		seed: maphash.MakeSeed(), layouts: map[sources.TableName]uint64{},
	}
	for _, name := range c.scope.Tables {
		s.schemas = append(s.schemas, strings.ToLower(name.Namespace))
	}
	for _, namespace := range c.scope.Namespaces {
		s.schemas = append(s.schemas, strings.ToLower(namespace))
	}
	slices.Sort(s.schemas)
	if s.schemas = slices.Compact(s.schemas); c.scope.All {
		s.schemas = nil
	}
	return s
}

func (s *stream) take(event *replication.BinlogEvent) {
	switch body := event.Event.(type) {
	case *replication.FormatDescriptionEvent, *replication.HeartbeatEvent:
		s.reportOffsets()
	case *replication.GTIDEvent, *replication.GtidTaggedLogEvent, *replication.MariadbGTIDEvent:
		s.read.count++
		s.reportOffsets()
	case *replication.TransactionPayloadEvent:
		for _, inner := range body.Events {
			s.take(inner)
		}
	case *replication.QueryEvent:
		if s.mayDefine(body) {
			s.report(sources.Event{Hint: true, Messages: 1, Bytes: int64(event.Header.EventSize)})
		}
	case *replication.TableMapEvent:
		if s.isNewLayout(body) {
			s.report(sources.Event{Hint: true})
		}
	case *replication.RowsEvent:
		if name := tableOf(body.Table); s.watches(name) {
			rows := countRows(body)
			s.report(sources.Event{Table: name, Messages: rows, Updates: rows, Bytes: int64(event.Header.EventSize)})
		}
	}
}

func (s *stream) reportOffsets() {
	s.report(sources.Event{HasOffsets: s.read.hasGTIDs, Known: max(s.read.count, s.executed.Load()), Committed: s.read.count})
}

func (s *stream) watches(name sources.TableName) bool {
	return s.inScope(name) && (!slices.Contains(systemSchemas, name.Namespace) || slices.Contains(s.schemas, name.Namespace))
}

// mayDefine reports whether a statement could be DDL on a schema in scope: one that it names, or runs in.
func (s *stream) mayDefine(event *replication.QueryEvent) bool {
	if !definitionWord.Match(event.Query) {
		return false
	}
	text := strings.ToLower(string(event.Schema) + " " + string(bytes.ReplaceAll(event.Query, []byte("``"), []byte("`"))))
	return s.schemas == nil || slices.ContainsFunc(s.schemas, func(schema string) bool { return strings.Contains(text, schema) })
}

// isNewLayout is how DDL that was kept out of the log shows. A table's first rows count as a new layout.
func (s *stream) isNewLayout(event *replication.TableMapEvent) bool {
	name := tableOf(event)
	if !s.watches(name) {
		return false
	}
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	for _, part := range append([][]byte{event.ColumnType, event.NullBitmap, event.SignednessBitmap}, event.ColumnName...) {
		_, _ = hash.Write(part)
	}
	for _, size := range event.ColumnMeta {
		maphash.WriteComparable(&hash, size)
	}
	before := s.layouts[name]
	s.layouts[name] = hash.Sum64()
	return before != s.layouts[name]
}

func tableOf(event *replication.TableMapEvent) sources.TableName {
	return sources.TableName{Namespace: string(event.Schema), Name: string(event.Table)}
}

// decodeRows runs on the library's goroutine. Rows are decoded only to be counted, so those of other tables are not,
// and one that cannot be decoded does not end the stream.
func (s *stream) decodeRows(event *replication.RowsEvent, data []byte) error {
	start, err := event.DecodeHeader(data)
	if err == nil && s.watches(tableOf(event.Table)) {
		_ = event.DecodeData(start, data)
	}
	return err
}

func countRows(event *replication.RowsEvent) int64 {
	if event.ColumnBitmap2 != nil { // an update, which holds each row before and after
		return int64(len(event.Rows) / 2)
	}
	return int64(len(event.Rows))
}
