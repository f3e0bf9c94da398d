package secrets

import (
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// variablePrefix keeps FROM ENV from sending the server's other variables to a host of the user's choice.
const variablePrefix = "PLUMBLINE_SECRET_"

func (v *Vault) syntax() []command.Syntax {
	const content = " name {AS 'text' | FROM ENV '" + variablePrefix + "...'}"
	return []command.Syntax{{
		Prefix: "CREATE SECRET", Confidential: true, Parse: v.parseCreate,
		Usage: "CREATE [OR REPLACE] SECRET [IF NOT EXISTS]" + content,
		Doc:   "Stores a password or a key, encrypted; or names the environment variable that holds it.",
	}, {
		Prefix: "ALTER SECRET", Confidential: true, Parse: v.parseAlter,
		Usage: "ALTER SECRET [IF EXISTS]" + content,
		Doc:   "Changes a secret. Connections use the new content from their next check on.",
	}}
}

// content is a secret as a statement gives it.
type content struct{ text, variable string }

func parseContent(p *command.Parser) content {
	if p.OneOf("AS", "FROM ENV") == "AS" {
		return content{text: p.Text()}
	}
	offset, variable := p.Offset(), p.Text()
	if !strings.HasPrefix(variable, variablePrefix) {
		p.FailAt(offset, sqlerr.New(sqlerr.InsufficientPrivilege, "FROM ENV reads only variables that start with %s", variablePrefix))
	}
	return content{variable: variable}
}

func (v *Vault) parseCreate(p *command.Parser) *command.Statement {
	mode, name, given := p.CreateMode(), p.Name(), parseContent(p)
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		old, proceed, err := Kind.Admit(c, tx, mode, name, func(old *Secret) bool { return v.holds(old, given) })
		switch {
		case !proceed:
			return err
		case old != nil:
			return v.replace(tx, old, given)
		}
		return v.put(tx, objects.Header{ID: objects.NextID(tx), Name: name}, given)
	})
}

func (v *Vault) parseAlter(p *command.Parser) *command.Statement {
	ifExists, name, given := p.Accept("IF EXISTS"), p.Name(), parseContent(p)
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		old := Kind.Find(tx, name)
		if old == nil {
			return objects.Absent(c, ifExists, "secret", name)
		}
		return v.replace(tx, old, given)
	})
}

func (v *Vault) holds(s *Secret, given content) bool {
	if s.Variable != "" || given.variable != "" {
		return s.Variable == given.variable
	}
	text, err := v.Reveal(s)
	return err == nil && text == given.text
}

func (v *Vault) replace(tx *catalog.Txn, old *Secret, given content) error {
	if v.holds(old, given) {
		return nil
	}
	return v.put(tx, old.Header, given)
}

func (v *Vault) put(tx *catalog.Txn, header objects.Header, given content) error {
	secret := &Secret{Header: header, Variable: given.variable}
	if given.variable == "" {
		secret.Sealed = v.seal(header.ID, given.text)
	}
	Kind.Put(tx, secret)
	_, err := v.Reveal(secret)
	return err
}
