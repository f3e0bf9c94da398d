package session

import (
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

type settingRow struct {
	*settings.Setting
	value, reset, boot string
}

func (x *execution) settingRows() []*settingRow {
	s := x.session
	rows := make([]*settingRow, len(visibleSettings))
	for i, setting := range visibleSettings {
		value, _ := s.setting(setting)
		rows[i] = &settingRow{setting, value, s.initial.Text(setting.Name), s.handler.defaults.Text(setting.Name)}
	}
	return rows
}

func (r *settingRow) context() string {
	if r.Fixed {
		return "internal"
	}
	return "user"
}

func (r *settingRow) source() string {
	switch {
	case r.value != r.reset:
		return "session"
	case r.reset != r.boot:
		return "client"
	}
	return "default"
}

func (r *settingRow) bound(n float64) string {
	if r.Kind != settings.Integer && r.Kind != settings.Real {
		return ""
	}
	return r.Number(n)
}

var pgSettings = relation.Table[*settingRow]{
	Name: "pg_catalog.pg_settings",
	OID:  12104,
	Doc:  "This session's settings.",
	Rows: rowsOf((*execution).settingRows),
	Columns: []relation.Column[*settingRow]{
		relation.Text("name", "The setting's name.", func(r *settingRow) string { return r.Name }),
		relation.Text("setting", "Its value.", func(r *settingRow) string { return r.value }),
		relation.OptionalText("unit", "The unit of a number.", func(r *settingRow) string { return r.Unit }),
		relation.Text("category", "The group that it belongs to.", func(r *settingRow) string { return r.Category }),
		relation.Text("short_desc", "What it does.", func(r *settingRow) string { return r.Doc }),
		unused[*settingRow]("extra_desc", types.Text),
		relation.Text("context", "user if a session may set it, else internal.", (*settingRow).context),
		relation.Text("vartype", "bool, enum, integer, real or string.", func(r *settingRow) settings.Kind { return r.Kind }),
		relation.Text("source", "default, client or session.", (*settingRow).source),
		relation.OptionalText("min_val", "The lowest value of a number.", func(r *settingRow) string { return r.bound(r.Min) }),
		relation.OptionalText("max_val", "The highest value of a number.", func(r *settingRow) string { return r.bound(r.Max) }),
		relation.Of("enumvals", types.Text.Array, "The values of an enum.", func(r *settingRow) types.Value {
			if r.Choices == nil {
				return types.Null
			}
			return textArray(types.Text, r.Choices)
		}),
		relation.Text("boot_val", "The server's default.", func(r *settingRow) string { return r.boot }),
		relation.Text("reset_val", "The value that RESET gives it.", func(r *settingRow) string { return r.reset }),
		unused[*settingRow]("sourcefile", types.Text),
		unused[*settingRow]("sourceline", types.Int4),
		relation.Bool("pending_restart", "Always false.", func(*settingRow) bool { return false }),
	},
}
