package session

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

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
