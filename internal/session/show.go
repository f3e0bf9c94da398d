package session

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// setting returns a setting's value. A few are facts about the transaction or the role, and are not kept with the rest.
func (s *Session) setting(setting *settings.Setting) (value string, found bool) {
	switch setting.Name {
	case settings.TransactionIsolation:
		return s.tx.isolation, true
	case settings.TransactionReadOnly:
		return onOff(s.readOnly), true
	case settings.TransactionDeferrable:
		return onOff(s.tx.deferrable), true
	case settings.IsSuperuser:
		return onOff(s.role.Admin), true
	case settings.SessionAuthorization:
		return s.role.Name, true
	}
	return s.settings.Get(setting)
}

// show returns a setting or a parameter as SHOW prints it, with the usual spelling of its name.
func (x *execution) show(name string) (spelling, value string, err error) {
	if setting, err := settings.Find(name); err == nil {
		if value, found := x.session.setting(setting); found {
			return setting.Name, setting.Display(value), nil
		}
	}
	if parameter := x.session.handler.config.Parameter; parameter != nil {
		if value, found := parameter(x.snapshot, name); found {
			return name, value, nil
		}
	}
	return "", "", settings.Unknown(name)
}

// visibleSettings are those of SHOW ALL and pg_settings, and reportedSettings those that clients follow.
var (
	visibleSettings  = slices.DeleteFunc(slices.Clone(settings.All()), func(s *settings.Setting) bool { return s.Hidden })
	reportedSettings = slices.DeleteFunc(slices.Clone(settings.All()), func(s *settings.Setting) bool { return !s.Reported })
)

func (a *analysis) showStatement(name string) (*routine, error) {
	r := &routine{tag: "SHOW", returnsRows: true}
	if name == "all" {
		r.columns, r.run = textColumns("name", "setting", "description"), showAll
		return r, nil
	}
	spelling, _, err := a.x.show(name)
	if err != nil {
		return nil, err
	}
	r.columns = textColumns(spelling)
	r.run = func(x *execution, emit emitter) error {
		_, value, err := x.show(name)
		if err != nil {
			return err
		}
		return emit([]types.Value{types.NewText(value)})
	}
	return r, nil
}

func showAll(x *execution, emit emitter) error {
	for _, setting := range visibleSettings {
		value, _ := x.session.setting(setting)
		if err := emit([]types.Value{types.NewText(setting.Name), types.NewText(setting.Display(value)), types.NewText(setting.Doc)}); err != nil {
			return err
		}
	}
	return nil
}

// reported is what the client was last told of reportedSettings, and what those values came from.
type reported struct {
	settings *settings.Values
	role     *roles.Role
	values   []string
}

func (s *Session) reportSettings() {
	last := s.reported
	if last.settings == s.settings && last.role == s.role {
		return
	}
	s.reported = reported{s.settings, s.role, make([]string, len(reportedSettings))}
	for i, setting := range reportedSettings {
		value, _ := s.setting(setting)
		if s.reported.values[i] = value; last.values == nil || last.values[i] != value {
			s.conn.WriteParameter(setting.Name, value)
		}
	}
}
