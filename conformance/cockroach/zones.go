package cockroach

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

type zoneRow struct {
	ID                                 int64
	Target, Database, Index, Partition string
	OfTable                            bool
	SQL                                string
}

// raw_config_sql holds only the fields that are set at that level.
const zonesQuery = `
	SELECT zone_id, coalesce(target, ''), coalesce(database_name, ''), coalesce(index_name, ''), coalesce(partition_name, ''),
		table_name IS NOT NULL, raw_config_sql
	FROM crdb_internal.zones WHERE raw_config_sql IS NOT NULL ORDER BY zone_id, subzone_id`

func (r *reader) readZones(ctx context.Context) error {
	return each(ctx, r, zonesQuery, func(row zoneRow) error {
		name, applies := r.zoneName(row)
		if !applies {
			return nil
		}
		settings, err := parseZoneSQL(row.SQL)
		if err != nil {
			return fmt.Errorf("the zone of %s: %w", row.Target, err)
		}
		for _, field := range slices.Sorted(maps.Keys(settings)) {
			if _, err := zone.ParseField(field); err != nil {
				r.warn("the zone of %s sets %s, which is not judged", row.Target, field)
				delete(settings, field)
			}
		}
		r.Zones = append(r.Zones, conformance.Zone{Name: name, Settings: settings})
		return nil
	})
}

func (r *reader) zoneName(row zoneRow) (name conformance.Name, applies bool) {
	rangeName, isRange := strings.CutPrefix(row.Target, "RANGE ")
	switch t := r.tables[row.ID]; {
	case isRange && rangeName == "default":
		return name, true
	case isRange:
		name.Table = rangeName
		return name, slices.ContainsFunc(namedRanges, func(o conformance.Object) bool { return o.Name == name })
	case !row.OfTable:
		return conformance.Name{Database: row.Database}, row.Database != ""
	case t != nil:
		name = t.Name
		name.Index, name.Partition = row.Index, row.Partition
		return name, true
	}
	return name, false
}

// parseZoneSQL reads ALTER ... CONFIGURE ZONE USING a = 1, b = 'text'.
func parseZoneSQL(sql string) (conformance.Settings, error) {
	scanner := lex.Scanner{Text: sql}
	var tokens []lex.Token
	for {
		token, err := scanner.Next()
		if err != nil {
			return nil, err
		}
		if token.Kind == lex.End || token.Is(";") {
			break
		}
		tokens = append(tokens, token)
	}
	for i := 0; i+2 < len(tokens); i++ {
		if tokens[i].Is("CONFIGURE") && tokens[i+1].Is("ZONE") && tokens[i+2].Is("USING") {
			return parseAssignments(tokens[i+3:])
		}
	}
	return nil, errors.New("raw_config_sql has no CONFIGURE ZONE USING")
}

func parseAssignments(tokens []lex.Token) (conformance.Settings, error) {
	settings := conformance.Settings{}
	for len(tokens) > 0 {
		equals := slices.IndexFunc(tokens, func(t lex.Token) bool { return t.Is("=") })
		if equals < 1 || equals+1 == len(tokens) || equals+2 < len(tokens) && !tokens[equals+2].Is(",") {
			return nil, fmt.Errorf("raw_config_sql cannot be read from %q on", tokens[0].Text)
		}
		var field strings.Builder
		for _, part := range tokens[:equals] {
			field.WriteString(strings.Trim(part.Text, `"`))
		}
		value := tokens[equals+1]
		text := value.Text
		if value.Kind == lex.String {
			var err error
			if text, err = lex.StringOf(value); err != nil {
				return nil, err
			}
		}
		settings[field.String()], tokens = text, tokens[min(equals+3, len(tokens)):]
	}
	return settings, nil
}
