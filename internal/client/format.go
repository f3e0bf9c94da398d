package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/plumbline-db/plumbline/internal/terminal"
)

// A Format is a way of printing rows.
type Format string

// The formats.
const (
	Table Format = "table"
	CSV   Format = "csv"
	JSON  Format = "json"
)

func (f Format) render(result *pgconn.Result, onTerminal bool) string {
	switch {
	case f == JSON:
		return renderJSON(result)
	case f == CSV && onTerminal:
		return terminal.Lines(renderCSV(result))
	case f == CSV:
		return renderCSV(result)
	}
	return renderTable(result)
}

var numberTypes = []uint32{
	pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID,
}

func renderTable(result *pgconn.Result) string {
	columns, rows := make([]terminal.Column, len(result.FieldDescriptions)), make([][]string, len(result.Rows))
	for i, field := range result.FieldDescriptions {
		columns[i] = terminal.Column{Name: field.Name, AlignRight: slices.Contains(numberTypes, field.DataTypeOID)}
	}
	for i, row := range result.Rows {
		for _, value := range row {
			rows[i] = append(rows[i], string(value))
		}
	}
	count := fmt.Sprintf("(%d rows)\n", len(rows))
	if len(rows) == 1 {
		count = "(1 row)\n"
	}
	return terminal.Table(columns, rows) + count
}

// renderCSV quotes an empty string, as COPY does, which tells it from NULL. encoding/csv cannot.
func renderCSV(result *pgconn.Result) string {
	var names [][]byte
	for _, field := range result.FieldDescriptions {
		names = append(names, []byte(field.Name))
	}
	var text strings.Builder
	for _, row := range append([][][]byte{names}, result.Rows...) {
		fields := make([]string, len(row))
		for i, value := range row {
			if fields[i] = string(value); value != nil && (len(value) == 0 || bytes.ContainsAny(value, ",\"\r\n")) {
				fields[i] = `"` + strings.ReplaceAll(fields[i], `"`, `""`) + `"`
			}
		}
		text.WriteString(strings.Join(fields, ",") + "\n")
	}
	return text.String()
}

// renderJSON gives an array with an object on each line, whose members are in the columns' order.
func renderJSON(result *pgconn.Result) string {
	if len(result.Rows) == 0 {
		return "[]\n"
	}
	names, objects := distinctNames(result.FieldDescriptions), make([]string, len(result.Rows))
	for i, row := range result.Rows {
		members := make([]string, len(row))
		for j, value := range row {
			members[j] = jsonString(names[j]) + ": " + jsonValue(result.FieldDescriptions[j].DataTypeOID, value)
		}
		objects[i] = "  {" + strings.Join(members, ", ") + "}"
	}
	return terminal.JSON("[\n" + strings.Join(objects, ",\n") + "\n]\n")
}

// distinctNames numbers columns of one name, of which a JSON reader would keep only the last.
func distinctNames(fields []pgconn.FieldDescription) (names []string) {
	for _, field := range fields {
		name := field.Name
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s_%d", field.Name, n)
		}
		names = append(names, name)
	}
	return names
}

func jsonValue(oid uint32, value []byte) string {
	var compact bytes.Buffer
	switch isJSON := oid == pgtype.JSONOID || oid == pgtype.JSONBOID; {
	case value == nil:
		return "null"
	case oid == pgtype.BoolOID:
		return fmt.Sprint(string(value) == "t")
	case (isJSON || slices.Contains(numberTypes, oid)) && json.Compact(&compact, value) == nil: // NaN is not JSON
		return compact.String()
	}
	return jsonString(string(value))
}

func jsonString(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // never fails on a string
	return strings.TrimSuffix(quoted.String(), "\n")
}
