package datejsontest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var subjects = []*types.Type{types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval, types.JSON, types.JSONB}

func TestInputAndOutput(t *testing.T) {
	j := newJudge(t)
	for range rounds(20) {
		j.shuffleSettings()
		for _, subject := range slices.Repeat(subjects, 25) {
			input, sql := []byte(j.wild(subject)), "SELECT $1::"+subject.Name
			v, err := subject.Parse(j.env.Env, string(input))
			if err != nil {
				j.agree(sql, [][]byte{input}, show(nil, err), j.ask(sql, pgx.TextFormatCode, input))
				continue
			}
			text, wire := j.text(subject, v), subject.AppendBinary(j.env.Env, nil, v)
			j.agree(sql, [][]byte{input}, show([][][]byte{{text}, {wire}}, nil),
				j.ask(sql, pgx.TextFormatCode, input)+j.ask(sql, pgx.BinaryFormatCode, input))
			if back, err := subject.Decode(j.env.Env, wire); err != nil || !bytes.Equal(j.text(subject, back), text) {
				t.Errorf("%s %q does not survive its binary form: %v", subject.Name, input, err)
			}
		}
	}
}

// functions returns those that take or return one of the subjects.
func functions() []*fn.Function {
	return slices.DeleteFunc(slices.Clone(registry.Functions()), func(f *fn.Function) bool {
		return f.Aggregate != nil || !slices.Contains(subjects, f.Result) &&
			!slices.ContainsFunc(f.Args, func(arg fn.Arg) bool { return slices.Contains(subjects, arg.Type) })
	})
}

func TestDeclarations(t *testing.T) {
	j := newJudge(t)
	for _, f := range functions() {
		var argTypes []string
		for _, arg := range f.Args {
			argTypes = append(argTypes, fmt.Sprint(arg.Type.OID))
		}
		args := [][]byte{[]byte(f.Name), []byte(strings.Join(argTypes, " "))}
		got := fmt.Sprintf("%d %c %t %t", f.Result.OID, f.Volatility, !f.SeesNulls, f.Set != nil)
		j.agree(f.Name, args, show([][][]byte{{[]byte(got)}}, nil), j.ask(`SELECT concat_ws(' ', prorettype, provolatile, proisstrict::text,
			proretset::text) FROM pg_proc WHERE proname = $1 AND proargtypes::text = $2`, pgx.TextFormatCode, args...))
	}
}

// reproducible reports whether random arguments give a bounded result that does not depend on the clock.
func reproducible(f *fn.Function) bool {
	pseudo := slices.ContainsFunc(f.Args, func(arg fn.Arg) bool { return arg.Type.Category == types.CategoryPseudo })
	return !pseudo && len(f.Args) > 0 && f.Name != "generate_series" && (f.Name != "age" || len(f.Args) == 2) &&
		(f.Result != types.Record || f.Outputs != nil)
}

func TestFunctions(t *testing.T) {
	j := newJudge(t)
	for range rounds(5) {
		j.shuffleSettings()
		for _, f := range slices.Repeat(functions(), 6) {
			if !reproducible(f) {
				continue
			}
			args := make([][]byte, len(f.Args))
			for i := range args {
				if !f.SeesNulls || j.IntN(5) > 0 {
					args[i] = []byte(j.sample(f, i))
				}
			}
			j.call(f, args...)
		}
	}
}

func overload(name string, first *types.Type) *fn.Function {
	all := registry.FunctionsNamed(name)
	return all[slices.IndexFunc(all, func(f *fn.Function) bool { return f.Args[0].Type == first })]
}

// writeAndRead compares to_char, and then the functions that read its result, by that template or a similar one.
func (j *judge) writeAndRead(of *types.Type, value, template, similar string, readers ...string) {
	toChar := overload("to_char", of)
	j.call(toChar, []byte(value), []byte(template))
	v, err := of.Parse(j.env.Env, value)
	if err != nil {
		return
	}
	if v, err = toChar.Scalar(&fn.Call{Env: j.env}, []types.Value{v, types.NewText(template)}); err == nil && !v.IsNull() {
		j.call(overload(j.pick(readers...), types.Text), []byte(v.Text()), []byte(j.pick(template, template, similar)))
	}
}

func TestDateTemplates(t *testing.T) {
	j := newJudge(t)
	pattern := func() string {
		return j.pick("", "", "", "FM", "TM") + j.pick(dateTemplate...) + j.pick("", "", "", "", "th")
	}
	for range rounds(10) {
		j.shuffleSettings()
		for _, of := range slices.Repeat([]*types.Type{types.Timestamp, types.TimestampTZ, types.Interval}, 50) {
			template := j.join(1+j.IntN(4), j.from(" ", "-", "", "  ", ` "of" `, "/ "), pattern)
			j.writeAndRead(of, j.sample(overload("to_char", of), 0), template, strings.ReplaceAll(template, " ", j.pick("", ":", "x")), "to_timestamp", "to_date")
		}
	}
}

func TestNumberTemplates(t *testing.T) {
	j := newJudge(t)
	for _, of := range slices.Repeat([]*types.Type{types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric}, rounds(400)) {
		template := j.join(1+j.IntN(5), j.from(""), j.from(numberTemplate...))
		value := j.pick(j.pick(numbers...), j.pick(numbers...), j.pick("NaN", "-Infinity", "21", "-3"))
		if of == types.Int4 && strings.Contains(template, "V") {
			of = types.Int8 // PostgreSQL 15 lets a shifted int4 wrap round, which is a known difference
		}
		j.writeAndRead(of, value, template, template+"99", "to_number")
	}
}

func TestSessionZones(t *testing.T) {
	j := newJudge(t)
	for _, setting := range slices.Concat(zones, list("-7|5.75|200|INTERVAL '-08:00'|interval '1 day'|<+03>-3|pst8pdt|+02:00")) {
		zone, err := types.LoadTimeZone(setting)
		j.agree("SET TIME ZONE", [][]byte{[]byte(setting)}, show([][][]byte{{[]byte(zone.String())}}, err),
			j.ask("SELECT set_config('TimeZone', $1, false)", pgx.TextFormatCode, []byte(setting)))
	}
}
