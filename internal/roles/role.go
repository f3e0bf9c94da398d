// Package roles decides who gets in. A role is an administrator, who may change anything, or is read-only.
//
// Until some role has a password the server trusts loopback and admits nobody else. From then on every login needs a
// password, so there must always be an administrator who has one.
package roles

import (
	"crypto/rand"
	"net"
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/verifier"
	"github.com/plumbline-db/plumbline/pgwire"
)

// The first administrator, who cannot be dropped, renamed or demoted.
const (
	FirstName           = "plumbline"
	FirstOID  types.OID = 10
	firstID             = "s1"
)

// A Role is someone who may log in.
type Role struct {
	objects.Header
	Admin bool `json:"admin"`
	Login bool `json:"login"`
	// Verifier is made from the password, and is empty if there is none.
	Verifier string `json:"verifier,omitempty"`
	// DecoySeed is the first administrator's alone. See pgwire.Credentials.
	DecoySeed string `json:"decoy_seed,omitempty"`
}

// Kind holds the roles.
var Kind = objects.NewKind[Role]("role", "roles")

// OID is the role's oid in pg_catalog.
func (r *Role) OID() types.OID {
	if r.ID == firstID {
		return FirstOID
	}
	number, _ := strconv.Atoi(r.ID[1:])
	return types.OID(16384 + number)
}

// Redacted returns the role without its secrets.
func (r *Role) Redacted() *Role { return &Role{Header: r.Header, Admin: r.Admin, Login: r.Login} }

func (r *Role) hasPassword() bool { return r.Verifier != "" }

// Bootstrap runs at each start. It creates the first administrator if need be, and gives it the password unless that is
// empty, which is also how an operator who is locked out gets back in.
func Bootstrap(c *catalog.Catalog, password string) error {
	return c.Update(func(tx *catalog.Txn) (err error) {
		first := Role{Header: objects.Header{ID: firstID, Name: FirstName}, Admin: true, Login: true, DecoySeed: rand.Text()}
		if stored := Kind.Get(tx, firstID); stored != nil {
			first = *stored
		}
		if password != "" && !verifier.Matches(first.Verifier, password) {
			if first.Verifier, err = verifier.New(password); err != nil {
				return err
			}
		}
		Kind.Put(tx, &first)
		return nil
	})
}

// PasswordsRequired reports whether any role has a password. Until one does, the server may listen on loopback alone.
func PasswordsRequired(r catalog.Reader) bool {
	return slices.ContainsFunc(Kind.All(r), (*Role).hasPassword)
}

// Credentials says how a client at an address must prove that it is the user.
func Credentials(r catalog.Reader, user string, from net.Addr) (pgwire.Credentials, error) {
	if !PasswordsRequired(r) {
		if address, isTCP := from.(*net.TCPAddr); isTCP && address.IP.IsLoopback() {
			return pgwire.Credentials{Trust: true}, nil
		}
		return pgwire.Credentials{}, sqlerr.New(sqlerr.InvalidAuthorization, "only local connections are allowed until a password is set").
			WithHint("Start the server with PLUMBLINE_PASSWORD, or run ALTER ROLE plumbline PASSWORD '...'.")
	}
	credentials := pgwire.Credentials{DecoySeed: []byte(Kind.Get(r, firstID).DecoySeed)}
	if role := Kind.Find(r, user); role != nil {
		credentials.Verifier = role.Verifier
	}
	return credentials, nil
}

// Authenticate returns the role that may log in with this name and password, or nil. It serves clients that send the
// password itself, and takes as long for an unknown user.
func Authenticate(r catalog.Reader, user, password string) *Role {
	role := Kind.Find(r, user)
	if role == nil {
		role = &Role{}
	}
	if !verifier.Matches(role.Verifier, password) || !role.Login {
		return nil
	}
	return role
}

// preventLockout refuses a transaction after which no administrator could log in, or passwords would stop being needed.
func preventLockout(tx *catalog.Txn) error {
	if !tx.Touched(Kind) || !PasswordsRequired(tx) && !PasswordsRequired(tx.Before()) {
		return nil
	}
	if slices.ContainsFunc(Kind.All(tx), func(r *Role) bool { return r.Admin && r.Login && r.hasPassword() }) {
		return nil
	}
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "no administrator would be able to log in").
		WithDetail("Once any role has a password, every login needs one.").
		WithHint("Give an administrator a password first: ALTER ROLE plumbline PASSWORD '...'.")
}
