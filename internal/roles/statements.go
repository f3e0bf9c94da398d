package roles

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/verifier"
)

const attributesUsage = " [WITH] [SUPERUSER | NOSUPERUSER] [LOGIN | NOLOGIN] [PASSWORD 'text' | PASSWORD NULL]"

var syntax = []command.Syntax{
	{
		Prefix: "CREATE ROLE", Usage: "CREATE [OR REPLACE] ROLE [IF NOT EXISTS] name" + attributesUsage,
		Doc:          "Creates a role, which may log in and is read-only unless it is a SUPERUSER.",
		Confidential: true, Parse: parseCreate,
	},
	{
		Prefix: "ALTER ROLE", Usage: "ALTER ROLE name" + attributesUsage,
		Doc:          "Changes a role. Open sessions follow from their next statement.",
		Confidential: true, Parse: parseAlter,
	},
}

// userSyntax lets USER stand for ROLE, as in PostgreSQL. psql's \password relies on it.
func userSyntax(forRoles []command.Syntax) (forUsers []command.Syntax) {
	for _, s := range forRoles {
		tag, parse := s.Prefix, s.Parse
		s.Prefix, s.Usage = strings.Replace(s.Prefix, "ROLE", "USER", 1), strings.Replace(s.Usage, "ROLE", "USER", 1)
		s.Doc = "The same as " + tag + "."
		s.Parse = func(p *command.Parser) *command.Statement {
			statement := parse(p)
			statement.Tag = tag
			return statement
		}
		forUsers = append(forUsers, s)
	}
	return forUsers
}

// attributes are those that a statement gave.
type attributes struct {
	admin, login *bool
	password     *string
}

// Of PostgreSQL's other attributes, these describe every role here, and those none.
var (
	impliedAttributes     = []string{"INHERIT", "NOCREATEDB", "NOCREATEROLE", "NOREPLICATION", "NOBYPASSRLS"}
	unsupportedAttributes = []string{
		"NOINHERIT", "CREATEDB", "CREATEROLE", "REPLICATION", "BYPASSRLS", "CONNECTION LIMIT", "VALID UNTIL",
		"IN ROLE", "IN GROUP", "IN DATABASE", "ROLE", "ADMIN", "SET", "RESET",
	}
)

func parseAttributes(p *command.Parser) (a attributes) {
	for p.Accept("WITH"); p.Peek().Kind != lex.End; {
		offset, repeated := p.Offset(), false
		if i := slices.IndexFunc(unsupportedAttributes, p.At); i >= 0 {
			p.FailAt(offset, sqlerr.Unsupported("the role option %s", unsupportedAttributes[i]).
				WithHint("A role is a SUPERUSER, who may change anything, or is read-only."))
		}
		if slices.ContainsFunc(impliedAttributes, p.Accept) {
			continue
		}
		p.Accept("ENCRYPTED")
		switch word := p.OneOf("SUPERUSER", "NOSUPERUSER", "LOGIN", "NOLOGIN", "PASSWORD"); word {
		case "SUPERUSER", "NOSUPERUSER":
			repeated, a.admin = a.admin != nil, new(word == "SUPERUSER")
		case "LOGIN", "NOLOGIN":
			repeated, a.login = a.login != nil, new(word == "LOGIN")
		case "PASSWORD":
			if repeated, a.password = a.password != nil, new(""); !p.Accept("NULL") {
				*a.password = p.Text()
			}
		}
		if repeated {
			p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "conflicting or redundant options"))
		}
	}
	return a
}

// apply returns role with the attributes. An unchanged password keeps its verifier, so that running a script again
// changes nothing.
func (a attributes) apply(role Role) (*Role, error) {
	if a.admin != nil {
		role.Admin = *a.admin
	}
	if a.login != nil {
		role.Login = *a.login
	}
	if role.ID == firstID && (!role.Admin || !role.Login) {
		return nil, protected("demoted")
	}
	var err error
	if a.password != nil {
		role.Verifier, err = verifierFor(*a.password, role.Verifier)
	}
	return &role, err
}

func verifierFor(password, current string) (string, error) {
	if _, isVerifier := verifier.Parse(password); isVerifier || password == "" {
		return password, nil
	}
	if digest, found := strings.CutPrefix(password, "md5"); found && len(digest) == 32 && strings.Trim(digest, "0123456789abcdef") == "" {
		return "", sqlerr.Unsupported("an MD5 password").WithHint("Give the password itself, or a SCRAM-SHA-256 verifier.")
	}
	if verifier.Matches(current, password) {
		return current, nil
	}
	return verifier.New(password)
}

func parseCreate(p *command.Parser) *command.Statement {
	mode, name, given := p.CreateMode(), p.Name(), parseAttributes(p)
	if given.password == nil {
		given.password = new("")
	}
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		if err := checkName(name); err != nil {
			return err
		}
		var blank Role
		if old := Kind.Find(tx, name); old != nil {
			blank = *old
		}
		blank.Name, blank.Admin, blank.Login = name, blank.ID == firstID, true
		role, err := given.apply(blank)
		if err != nil {
			return err
		}
		old, proceed, err := Kind.Admit(c, tx, mode, name, func(old *Role) bool {
			return old.Admin == role.Admin && old.Login == role.Login && old.Verifier == role.Verifier
		})
		if proceed {
			Kind.Store(tx, role, old)
		}
		return err
	})
}

func parseAlter(p *command.Parser) *command.Statement {
	self, name := slices.ContainsFunc([]string{"CURRENT_USER", "CURRENT_ROLE", "SESSION_USER"}, p.Accept), ""
	if !self {
		name = p.Name()
	}
	given := parseAttributes(p)
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		name := name
		if self {
			name = c.Role
		}
		role, err := Kind.Named(tx, name)
		if err != nil {
			return err
		}
		if role, err = given.apply(*role); err == nil {
			Kind.Put(tx, role)
		}
		return err
	})
}

func checkName(name string) error {
	switch {
	case name == "public", name == "none", strings.HasPrefix(name, "pg_"):
		return sqlerr.New(sqlerr.ReservedName, `role name "%s" is reserved`, name)
	case len(name) > types.MaxNameLength: // clients cut longer names
		return sqlerr.New(sqlerr.NameTooLong, "a role's name may have at most %d bytes", types.MaxNameLength)
	}
	return nil
}

func protected(what string) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, `role "%s" cannot be %s`, FirstName, what).
		WithDetail("It is the server's first administrator.")
}

var class = Kind.Class(objects.Behavior[Role]{
	Plural: "ROLES",
	List:   "SELECT name, rolsuper AS superuser, rolcanlogin AS login FROM mz_catalog.mz_roles",
	CreateSQL: func(_ catalog.Reader, r *Role) string {
		prefix := map[bool]string{true: " ", false: " NO"}
		return "CREATE ROLE " + lex.QuoteName(r.Name) + prefix[r.Admin] + "SUPERUSER" + prefix[r.Login] + "LOGIN"
	},
	Dropped: func(_ *catalog.Txn, r *Role) error {
		if r.ID == firstID {
			return protected("dropped")
		}
		return nil
	},
	Renamed: func(_ *catalog.Txn, _, r *Role) error {
		if r.ID == firstID {
			return protected("renamed")
		}
		return checkName(r.Name)
	},
})
