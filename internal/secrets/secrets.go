// Package secrets keeps passwords and private keys: encrypted in the catalog, or named in the environment.
package secrets

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Secret has either Sealed or Variable.
type Secret struct {
	objects.Header
	Sealed   []byte `json:"sealed,omitempty"`
	Variable string `json:"variable,omitempty"`
}

// Redacted leaves out the ciphertext too, which would tell the secret's length.
func (s *Secret) Redacted() *Secret { return &Secret{Header: s.Header, Variable: s.Variable} }

// Kind holds the secrets.
var Kind = objects.NewKind[Secret]("secret", "secrets")

// A Vault reads and writes secrets under one key. It is safe for concurrent use after Unlock.
type Vault struct{ *Key }

// Unlock finds the data folder's key, and checks that it opens every stored secret. It makes a key where there is
// none and nothing needs one.
func (v *Vault) Unlock(r catalog.Reader, dir string) (err error) {
	if v.Key, err = ReadKey(dir); errors.Is(err, ErrNoKey) && !NeedKey(r) {
		v.Key, err = CreateKey(dir)
	}
	if err != nil {
		return err
	}
	if err := v.Opens(r); err != nil {
		return fmt.Errorf("%w: give the key that it was stored under, in %s or %s", err, KeyFileName, KeyVariable)
	}
	return nil
}

// NeedKey reports whether any secret is kept in the catalog.
func NeedKey(r catalog.Reader) bool {
	return slices.ContainsFunc(Kind.All(r), func(s *Secret) bool { return s.Variable == "" })
}

// Opens fails unless the key opens every secret that is kept in the catalog.
func (k *Key) Opens(r catalog.Reader) error {
	for _, secret := range Kind.All(r) {
		if secret.Variable != "" {
			continue
		}
		if _, err := (&Vault{k}).Reveal(secret); err != nil {
			return err
		}
	}
	return nil
}

// Reveal returns a secret's content.
func (v *Vault) Reveal(s *Secret) (string, error) {
	if s.Variable != "" {
		text, set := os.LookupEnv(s.Variable)
		if !set {
			return "", sqlerr.New(sqlerr.UndefinedObject, `secret "%s" needs the environment variable %s, which is not set`, s.Name, s.Variable).
				WithHint("Set it in Plumbline's environment, and start Plumbline again.")
		}
		return text, nil
	}
	text, err := v.open(s.ID, s.Sealed)
	if err != nil {
		return "", sqlerr.New(sqlerr.DataCorrupted, `the key does not open secret "%s"`, s.Name)
	}
	return text, nil
}

// Module returns the statements and the relation of secrets.
func (v *Vault) Module() module.Module {
	return module.Module{
		Collections: []catalog.Declared{Kind},
		Classes: []objects.Class{Kind.Class(objects.Behavior[Secret]{
			Plural: "SECRETS", List: "SELECT name, variable FROM mz_catalog.mz_secrets", CreateSQL: createSQL,
		})},
		Syntax:    v.syntax(),
		Relations: []*plan.Table{table.Declare()},
	}
}

func createSQL(_ catalog.Reader, s *Secret) string {
	content := "AS <redacted>"
	if s.Variable != "" {
		content = "FROM ENV " + lex.QuoteString(s.Variable)
	}
	return "CREATE SECRET " + lex.QuoteName(s.Name) + " " + content
}

var table = relation.Table[*Secret]{
	Name: "mz_catalog.mz_secrets",
	Doc:  "Secrets, without their content.",
	Columns: []relation.Column[*Secret]{
		relation.Text("id", "The secret's id.", func(s *Secret) string { return s.ID }),
		relation.Text("name", "The secret's name.", func(s *Secret) string { return s.Name }),
		relation.OptionalText("variable", "The environment variable that holds it, or NULL if the catalog does.",
			func(s *Secret) string { return s.Variable }),
	},
	Rows:    relation.All(Kind.Collection),
	Indexes: []relation.Index[*Secret]{relation.ByKey("id", Kind.Collection)},
}
