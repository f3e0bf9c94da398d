package session

import (
	"context"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// Parse implements pgwire.Session.
func (s *Session) Parse(ctx context.Context, name, text string, parameterTypes []uint32) error {
	s.enter()
	if name == "" {
		s.Release(pgwire.Statement, "")
	}
	declared, err := typesOf(parameterTypes)
	if err != nil {
		return toWire(err)
	}
	pieces, size, err := s.split(text)
	if err != nil {
		return locate(err, text, 0)
	}
	defer s.release(size)
	if len(pieces) > 1 {
		return toWire(sqlerr.New(sqlerr.SyntaxError, "cannot insert multiple commands into a prepared statement"))
	}
	p := &prepared{source: text, offset: pieces[0].Start}
	if p.statement, err = s.statementFor(pieces[0].Text, declared, true); err == nil {
		err = s.prepare(ctx, name, p)
	}
	return p.locate(err)
}

func (s *Session) prepare(ctx context.Context, name string, p *prepared) error {
	ctx, stop := s.withTimeout(ctx)
	defer stop()
	x, err := s.begin(ctx, p.statement)
	if err != nil {
		return err
	}
	defer x.memory.Close()
	return x.prepare(name, p)
}

func typesOf(oids []uint32) ([]*types.Type, error) {
	declared := make([]*types.Type, len(oids))
	for i, oid := range oids {
		if oid == 0 || types.OID(oid) == types.Unknown.OID {
			continue
		}
		if declared[i] = types.ByOID(types.OID(oid)); declared[i] == nil || declared[i].Codec == nil {
			return nil, sqlerr.Unsupported("a parameter of the type with OID %d", oid)
		}
	}
	return declared, nil
}

// Bind implements pgwire.Session.
func (s *Session) Bind(ctx context.Context, b pgwire.Binding) error {
	s.enter()
	source, err := s.preparedNamed(b.Statement)
	if err != nil {
		return toWire(err)
	}
	if b.Portal == "" {
		s.Release(pgwire.Portal, "")
	}
	p := &portal{source: source, formats: slices.Clone(b.ResultFormats), scroll: noScroll}
	if err := s.bind(ctx, p, b); err != nil {
		p.close()
		return source.locate(err)
	}
	source.uses++
	return nil
}

func (s *Session) bind(ctx context.Context, p *portal, b pgwire.Binding) error {
	if err := s.attach(ctx, p); err != nil {
		return err
	}
	r := p.routine
	if len(b.Parameters) != len(r.params) {
		return sqlerr.New(sqlerr.ProtocolViolation, `bind message supplies %d parameters, but prepared statement "%s" requires %d`,
			len(b.Parameters), b.Statement, len(r.params))
	}
	if n := len(p.formats); r.returnsRows && n > 1 && n != len(r.columns) {
		return sqlerr.New(sqlerr.ProtocolViolation, "bind message has %d result formats but query has %d columns", n, len(r.columns))
	}
	p.x.args = make([]types.Value, len(r.params))
	for i, data := range b.Parameters {
		var err error
		if p.x.args[i], err = p.x.decode(r.params[i], data, b.ParameterFormats.Binary(i)); err != nil {
			return nowhere(err)
		}
	}
	return s.addPortal(b.Portal, p)
}

// attach gives a portal a fresh execution, with the same arguments, and the routine that fits it.
func (s *Session) attach(ctx context.Context, p *portal) error {
	x, err := s.begin(ctx, p.source.statement)
	if err != nil {
		return err
	}
	if p.x != nil {
		x.args = p.x.args
		p.x.memory.Close()
	}
	p.x = x
	r, err := x.routineOf(p.source.statement)
	if err == nil {
		p.routine = r
	}
	return err
}

func (x *execution) decode(t *types.Type, data []byte, binary bool) (types.Value, error) {
	if data == nil {
		return types.Null, nil
	}
	if binary {
		return t.Decode(&x.format, data)
	}
	text := string(data)
	if err := types.CheckText(text); err != nil {
		return types.Null, err
	}
	return t.Parse(&x.format, text)
}

// Describe implements pgwire.Session.
func (s *Session) Describe(ctx context.Context, kind pgwire.Object, name string) (d pgwire.Description, err error) {
	s.enter()
	if kind == pgwire.Portal {
		p, err := s.portalNamed("portal", name)
		if err != nil {
			return d, toWire(err)
		}
		if p.routine.returnsRows && s.tx.phase == failed {
			return d, toWire(errAborted)
		}
		return pgwire.Description{ReturnsRows: p.routine.returnsRows, Columns: s.rows.describe(p.routine.columns, p.formats)}, nil
	}
	p, err := s.preparedNamed(name)
	if err != nil {
		return d, toWire(err)
	}
	x, err := s.begin(ctx, p.statement)
	if err != nil {
		return d, toWire(err)
	}
	defer x.memory.Close()
	r, err := x.routineOf(p.statement)
	if err != nil {
		return d, p.locate(err)
	}
	for _, t := range r.params {
		d.ParameterTypes = append(d.ParameterTypes, uint32(t.OID))
	}
	d.ReturnsRows, d.Columns = r.returnsRows, s.rows.describe(r.columns, nil)
	return d, nil
}

// Execute implements pgwire.Session.
func (s *Session) Execute(ctx context.Context, name string, limit int) (suspended bool, err error) {
	s.enter()
	p, err := s.portalNamed("portal", name)
	if err != nil {
		return false, toWire(err)
	}
	ctx, stop := s.withTimeout(ctx)
	defer stop()
	if limit == 0 || !p.routine.returnsRows {
		limit = all
	}
	sent, err := s.execute(ctx, p, limit)
	if err != nil {
		return false, p.source.locate(blame(ctx, err))
	}
	if sent == limit {
		return true, nil
	}
	s.conn.WriteComplete(p.routine.completion(p.x, sent))
	return false, nil
}

func (s *Session) execute(ctx context.Context, p *portal, limit int) (sent int, err error) {
	switch st := p.source.statement; {
	case s.tx.phase == failed && !st.endsFailure():
		return 0, errAborted
	case p.done && !p.routine.returnsRows && p.routine.tag != "":
		return 0, p.errCannotRun()
	case p.position == 0 && !p.declared && !st.isSelect():
		// A query reads what was there when it was bound. Anything else acts on what is there now.
		if err := s.attach(ctx, p); err != nil {
			return 0, err
		}
	}
	s.showActive(p.source.statement, s.busySince)
	p.resume(ctx)
	return p.forward(limit, s.rows.start(p.x, p.routine.columns, p.formats))
}

// Release implements pgwire.Session.
func (s *Session) Release(kind pgwire.Object, name string) {
	s.enter()
	if p := s.portals[name]; kind == pgwire.Portal && p != nil {
		s.dropPortal(p)
	}
	if p := s.prepared[name]; kind == pgwire.Statement && p != nil {
		s.release(p.size)
		delete(s.prepared, name)
	}
}

// Sync implements pgwire.Session.
func (s *Session) Sync(context.Context) error {
	s.commitImplicit()
	return nil
}
