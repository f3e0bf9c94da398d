package pgcatalog

import (
	"math"
	"strings"
	"sync"
	"unicode"

	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Transactions' ids below firstTransaction are older than any other.
const (
	bootstrapTransaction = 1
	firstTransaction     = 3
)

var (
	encodings = sync.OnceValue(func() []pg15.Fact { return pg15.Read("encodings") })
	keywords  = sync.OnceValue(func() []pg15.Fact { return pg15.Read("keywords") })
)

// server declares the functions about the server as a whole.
func (d declarer) server() {
	d.constant("getdatabaseencoding() name", "the encoding of all text", text("UTF8"))
	d.scalar("pg_client_encoding() name", "the encoding that the client uses", func(s *scope, _ []types.Value) types.Value {
		return s.call("current_setting", text("client_encoding"))
	})
	d.scalar("pg_encoding_to_char(int4) name", "the name of an encoding", func(_ *scope, args []types.Value) types.Value {
		if n := args[0].Int(); n >= 0 && n < int64(len(encodings())) {
			return text(encodings()[n]["name"])
		}
		return text("")
	})
	d.scalar("pg_char_to_encoding(name) int4", "the number of an encoding, or -1", encodingNumber)
	d.constant("pg_is_in_recovery() bool", "false: the server is never a standby", no)
	d.scalar("age(xid) int4", "how many transactions ago that one was", func(s *scope, args []types.Value) types.Value {
		if args[0].Int() < firstTransaction {
			return number(math.MaxInt32)
		}
		return number(int32(s.transaction() - uint32(args[0].Int())))
	})
	d.scalar("pg_my_temp_schema() oid", "the session's temporary schema, or 0", func(s *scope, _ []types.Value) types.Value {
		oid, _ := s.schemaNamed(temp.Schema)
		return number(oid)
	})
	d.constant("pg_is_other_temp_schema(oid) bool", "false: no session sees another's temporary schema", no)
	d.Set("pg_get_keywords() (word text, catcode char, barelabel bool, catdesc text, baredesc text)", "the keywords of SQL", listKeywords).Stable()
	d.Set("pg_options_to_table(options_array text[]) (option_name text, option_value text)", "each name=value of a list", listOptions).Stable()
}

// call runs the first overload of another module's function, with arguments for which it cannot fail.
func (s *scope) call(name string, args ...types.Value) types.Value {
	result, _ := s.registry.FunctionsNamed(name)[0].Scalar(&fn.Call{Env: s.env}, args)
	return result
}

func (s *scope) transaction() uint32 { return uint32(s.call("txid_current").Int()) }

func encodingNumber(_ *scope, args []types.Value) types.Value {
	simplify := func(name string) string {
		return strings.Map(func(r rune) rune { return either(unicode.IsLetter(r) || unicode.IsDigit(r), unicode.ToUpper(r), -1) }, name)
	}
	wanted := simplify(args[0].Text())
	for n, encoding := range encodings() {
		if simplify(encoding["name"]) == wanted || wanted == "UNICODE" && n == utf8Encoding {
			return number(n)
		}
	}
	return number(-1)
}

func listKeywords(_ *fn.Call, _ []types.Value, emit func([]types.Value) error) error {
	categories := map[string]string{
		"U": "unreserved", "C": "unreserved (cannot be function or type name)", "T": "reserved (can be function or type name)", "R": "reserved",
	}
	for _, k := range keywords() {
		bare := k["barelabel"] == "t"
		row := []types.Value{
			text(k["word"]), number(k["catcode"][0]), boolean(bare), text(categories[k["catcode"]]), text(either(bare, "can be bare label", "requires AS")),
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

func listOptions(_ *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	for _, option := range args[0].Array().Values {
		if option.IsNull() {
			continue
		}
		name, value, hasValue := strings.Cut(option.Text(), "=")
		if err := emit([]types.Value{text(name), either(hasValue, text(value), types.Null)}); err != nil {
			return err
		}
	}
	return nil
}
