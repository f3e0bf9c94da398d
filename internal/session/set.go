package session

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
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

func (s *Session) setByName(name string, text *string, local bool) error {
	setting, err := settings.Find(name)
	if err != nil {
		return err
	}
	return s.set(setting, text, local)
}

// set changes a setting, for the rest of the transaction alone if local. A nil text resets it.
func (s *Session) set(setting *settings.Setting, text *string, local bool) error {
	given, _ := s.initial.Get(setting)
	if text != nil {
		given = *text
	}
	value, err := s.settings.Check(setting, given)
	if err != nil {
		return err
	}
	switch setting.Name {
	case settings.TransactionIsolation, settings.TransactionReadOnly, settings.TransactionDeferrable:
		return s.setMode(setting.Name, value)
	case settings.Role, settings.SessionAuthorization:
		if text != nil && value != s.role.Name && value != setting.Default {
			return sqlerr.Unsupported("acting as another role").WithHint("Connect as that role.")
		}
	}
	shared := s.lasting == s.settings
	s.settings = s.settings.With(setting.Name, value)
	switch _, exists := s.lasting.Get(setting); {
	case local && !exists: // a made-up setting goes on existing, empty
		s.lasting = s.lasting.With(setting.Name, "")
	case local:
	case shared:
		s.lasting = s.settings
	default:
		s.lasting = s.lasting.With(setting.Name, value)
	}
	return nil
}

func (s *Session) resetAll() {
	s.settings = s.settings.ResetTo(s.initial)
	s.lasting = s.settings
}

// setMode changes the current transaction, as far as it is not too late.
func (s *Session) setMode(name, value string) error {
	late := s.tx.queried || len(s.tx.savepoints) > 0
	switch on := value == "on"; name {
	case settings.TransactionIsolation:
		if late && value != s.tx.isolation {
			return sqlerr.New(sqlerr.ActiveTransaction, "SET TRANSACTION ISOLATION LEVEL must be called before any query")
		}
		s.tx.isolation = value
	case settings.TransactionReadOnly:
		if late && s.readOnly && !on {
			return sqlerr.New(sqlerr.ActiveTransaction, "transaction read-write mode must be set before any query")
		}
		s.readOnly = on
	default:
		if late {
			return sqlerr.New(sqlerr.ActiveTransaction, "SET TRANSACTION [NOT] DEFERRABLE must be called before any query")
		}
		s.tx.deferrable = on
	}
	return nil
}

// setModes applies a list such as ISOLATION LEVEL SERIALIZABLE, READ ONLY to the settings whose names have the prefix.
func (s *Session) setModes(prefix string, modes []*pg.Node, local bool) error {
	for _, mode := range modes {
		element := mode.GetDefElem()
		if err := s.setToConstants(prefix+element.Defname, []*pg.Node{element.Arg}, local); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) setToConstants(name string, constants []*pg.Node, local bool) error {
	setting, err := settings.Find(name)
	if err != nil {
		return err
	}
	text, err := setting.Flatten(constants)
	if err != nil {
		return err
	}
	return s.set(setting, &text, local)
}

func setStatement(node *pg.VariableSetStmt) *routine {
	tag := "SET"
	if node.Kind == pg.VariableSetKind_VAR_RESET || node.Kind == pg.VariableSetKind_VAR_RESET_ALL {
		tag = "RESET"
	}
	return action(tag, func(x *execution) error { return x.runSet(node) })
}

func (x *execution) runSet(node *pg.VariableSetStmt) error {
	s := x.session
	if node.IsLocal && !s.inBlock() {
		s.tell(errNoBlock("SET LOCAL"))
	}
	switch node.Kind {
	case pg.VariableSetKind_VAR_SET_VALUE:
		return s.setToConstants(node.Name, node.Args, node.IsLocal)
	case pg.VariableSetKind_VAR_SET_DEFAULT, pg.VariableSetKind_VAR_RESET:
		return s.setByName(node.Name, nil, node.IsLocal)
	case pg.VariableSetKind_VAR_SET_CURRENT:
		_, text, err := x.show(node.Name)
		if err != nil {
			return err
		}
		return s.setByName(node.Name, &text, node.IsLocal)
	case pg.VariableSetKind_VAR_RESET_ALL:
		s.resetAll()
		return nil
	}
	switch node.Name {
	case "TRANSACTION":
		if !s.inBlock() {
			s.tell(errNoBlock("SET TRANSACTION"))
		}
		return s.setModes("", node.Args, true)
	case "SESSION CHARACTERISTICS":
		return s.setModes("default_", node.Args, node.IsLocal)
	}
	return sqlerr.Unsupported("SET %s", node.Name)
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
