package pgcatalog

import (
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An aclitem is held as its text, grantee=letters/grantor. An empty grantee is everyone.

var privilegeNames = map[rune]string{
	'a': "INSERT", 'r': "SELECT", 'w': "UPDATE", 'd': "DELETE", 'D': "TRUNCATE", 'x': "REFERENCES", 't': "TRIGGER",
	'X': "EXECUTE", 'U': "USAGE", 'C': "CREATE", 'T': "TEMPORARY", 'c': "CONNECT", 's': "SET", 'A': "ALTER SYSTEM",
}

// defaultPrivileges are those of the owner and of everyone, by the letter for a kind of object.
var defaultPrivileges = map[byte][2]string{
	'c': {"", ""}, 'r': {"arwdDxt", ""}, 's': {"rwU", ""}, 'd': {"CTc", "Tc"}, 'f': {"X", "X"}, 'l': {"U", "U"}, 'L': {"rw", ""},
	'n': {"UC", ""}, 'p': {"sA", ""}, 't': {"C", ""}, 'F': {"U", ""}, 'S': {"U", ""}, 'T': {"U", "U"},
}

// accessList is that of something that the first administrator owns.
func accessList(ofOwner, ofEveryone string) types.Value {
	return grants(roles.FirstName, [2]string{roles.FirstName, ofOwner}, [2]string{"", ofEveryone})
}

// grants takes pairs of a grantee and its letters, and leaves out those with none.
func grants(grantor string, pairs ...[2]string) types.Value {
	var items []types.Value
	for _, pair := range pairs {
		if pair[1] != "" {
			items = append(items, text(pair[0]+"="+pair[1]+"/"+grantor))
		}
	}
	return types.NewArray(types.ACLItem, items)
}

func (d declarer) accessLists() {
	d.try("acldefault(char, oid) aclitem[]", "the privileges that an object of that kind and owner starts with", defaultAccessList)
	d.Set("aclexplode(acl aclitem[]) (grantor oid, grantee oid, privilege_type text, is_grantable bool)",
		"a row for each privilege in a list", explode).Stable()
}

func defaultAccessList(s *scope, args []types.Value) (types.Value, error) {
	letters, known := defaultPrivileges[byte(args[0].Int())]
	if !known {
		return types.Null, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized object type abbreviation: %c", rune(args[0].Int()))
	}
	owner := strconv.FormatInt(args[1].Int(), 10)
	if role := s.role(asOID(args[1])); role != nil {
		owner = lex.QuoteIdent(role.Name)
	}
	return grants(owner, [2]string{"", letters[1]}, [2]string{owner, letters[0]}), nil
}

func explode(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	for _, item := range args[0].Array().Values {
		if item.IsNull() {
			return sqlerr.New(sqlerr.NullValueNotAllowed, "ACL arrays must not contain null values")
		}
		grantee, rest, err := cutRole(c.Env, item.Text(), "=")
		if err != nil {
			return err
		}
		letters, rest, _ := strings.Cut(rest, "/")
		grantor, _, err := cutRole(c.Env, rest+"/", "/")
		for i, letter := range letters {
			if name := privilegeNames[letter]; name != "" && err == nil {
				err = emit([]types.Value{grantor, grantee, text(name), boolean(strings.HasPrefix(letters[i+1:], "*"))})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cutRole reads the role that stands before the first separator outside quotes.
func cutRole(env *fn.Env, s, separator string) (oid types.Value, rest string, err error) {
	afterQuotes := 0
	if strings.HasPrefix(s, `"`) {
		_, rest = cutPart(s)
		afterQuotes = len(s) - len(rest)
	}
	name, rest, found := strings.Cut(s[afterQuotes:], separator)
	if name = s[:afterQuotes] + name; !found {
		return types.Null, "", sqlerr.New(sqlerr.InvalidTextRepresentation, `missing "%s" sign`, separator)
	}
	if name == "" {
		return number(0), rest, nil
	}
	oid, err = types.RegRole.Parse(env.Env, name)
	return oid, rest, err
}
