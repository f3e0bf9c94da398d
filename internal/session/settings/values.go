package settings

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Limits on what a session may keep in its settings.
const (
	maxNameSize  = 256
	maxValueSize = 16 << 10
	maxChanged   = 256
)

var (
	byName     = index(declared)
	customName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)
)

func index(list []*Setting) map[string]*Setting {
	slices.SortFunc(list, func(a, b *Setting) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	found := map[string]*Setting{}
	for _, s := range list {
		found[s.Name], found[strings.ToLower(s.Name)] = s, s
	}
	return found
}

// All returns the declared settings, by name.
func All() []*Setting { return declared }

// Find returns the setting of that name, in any case. A name with a dot is one that users may make up.
func Find(name string) (*Setting, error) {
	if s := byName[name]; s != nil {
		return s, nil
	}
	lower := strings.ToLower(name)
	if s := byName[lower]; s != nil {
		return s, nil
	}
	if len(name) <= maxNameSize && customName.MatchString(name) {
		return &Setting{Name: lower, Kind: String}, nil
	}
	return nil, Unknown(name)
}

// Unknown is the error for a setting that does not exist.
func Unknown(name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedObject, "unrecognized configuration parameter %q", name)
}

// Values is a value for every setting. It is immutable, so a transaction is rolled back by keeping the old one.
// Its fields hold, ready for use, what each statement needs.
type Values struct {
	Format           types.Env
	SearchPath       []string
	StatementTimeout time.Duration
	// IdleTimeout applies outside a transaction, and IdleInTransaction inside one.
	IdleTimeout, IdleInTransaction     time.Duration
	DefaultIsolation                   string
	DefaultReadOnly, DefaultDeferrable bool

	changed map[string]string
}

// Defaults returns every setting's default.
func Defaults() *Values {
	v := &Values{}
	for _, s := range declared {
		v.derive(s.Name, s.Default)
	}
	return v
}

// Get returns a setting's value. It is not found if it is a made-up one that was never set.
func (v *Values) Get(s *Setting) (value string, found bool) {
	if value, found = v.changed[s.Name]; found {
		return value, true
	}
	return s.Default, byName[s.Name] != nil
}

// Text returns the value of a declared setting.
func (v *Values) Text(name string) string {
	value, _ := v.Get(byName[name])
	return value
}

// Check returns text as Set would keep it, or says why a session cannot give it to s.
func (v *Values) Check(s *Setting, text string) (string, error) {
	if s.Fixed {
		return "", sqlerr.New(sqlerr.CantChangeRuntimeParameter, "parameter %q cannot be changed", s.Name)
	}
	current, found := v.Get(s)
	if len(text) > maxValueSize || !found && len(v.changed) >= maxChanged {
		return "", sqlerr.New(sqlerr.ConfigurationLimitExceeded, "no room for parameter %q", s.Name).
			WithDetail("A session may change %d settings, each to at most %d bytes.", maxChanged, maxValueSize)
	}
	return s.parse(text, current)
}

// With returns a copy in which a setting, named as Setting.Name has it, has a value that is known to be valid.
func (v *Values) With(name, value string) *Values {
	c := *v
	c.changed = make(map[string]string, len(v.changed)+1)
	maps.Copy(c.changed, v.changed)
	c.changed[name] = value
	c.derive(name, value)
	return &c
}

// Size estimates the bytes that v takes.
func (v *Values) Size() int {
	size := 256
	for name, value := range v.changed {
		size += 64 + len(name) + len(value)
	}
	return size
}

// ResetTo returns base, except that made-up settings which only v has go on existing, empty.
func (v *Values) ResetTo(base *Values) *Values {
	for name := range v.changed {
		if _, kept := base.changed[name]; !kept && byName[name] == nil {
			base = base.With(name, "")
		}
	}
	return base
}

func (v *Values) derive(name, value string) {
	number, _ := strconv.Atoi(value)
	switch duration := time.Duration(number) * time.Millisecond; name {
	case SearchPath:
		v.SearchPath, _ = splitNames(value)
	case "statement_timeout":
		v.StatementTimeout = duration
	case "idle_session_timeout":
		v.IdleTimeout = duration
	case IdleInTransactionTimeout:
		v.IdleInTransaction = duration
	case "default_transaction_isolation":
		v.DefaultIsolation = value
	case "default_transaction_read_only":
		v.DefaultReadOnly = value == "on"
	case "default_transaction_deferrable":
		v.DefaultDeferrable = value == "on"
	case TimeZone:
		v.Format.TimeZone, _ = types.LoadTimeZone(value)
	case "DateStyle":
		v.Format.DateStyle, v.Format.DateOrder, _ = strings.Cut(value, ", ")
	case "IntervalStyle":
		v.Format.IntervalStyle = value
	case "extra_float_digits":
		v.Format.ExtraFloatDigits = number
	case "bytea_output":
		v.Format.ByteaEscape = value == "escape"
	}
}

// Wants reports whether the client is to be sent a message of that severity.
func (v *Values) Wants(severity string) bool {
	const name = "client_min_messages"
	levels := byName[name].Choices
	return slices.Index(levels, strings.ToLower(severity)) >= slices.Index(levels, v.Text(name))
}
