package pgwire

import (
	"context"
	"slices"

	"github.com/jackc/pgproto3/v2"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// converse answers messages until the client says goodbye or the connection must end.
func (c *Conn) converse() error {
	for {
		kind, body, err := c.readMessage(c.server.config.MaxMessageSize)
		switch {
		case err != nil:
			return err
		case kind == msgTerminate:
			return nil
		case kind == msgPassword:
			return violation("unexpected password message")
		case kind == msgCopyData, kind == msgCopyDone, kind == msgCopyFail:
			// The rest of a COPY that failed.
		case kind == msgFlush:
			_ = c.flush()
		case kind == msgSync, !c.skipping:
			if err := c.answer(kind, body); err != nil {
				return err
			}
		}
	}
}

// answer hands a message to the session and reports its failure. It returns only errors that end the connection.
func (c *Conn) answer(kind byte, body []byte) error {
	ctx, ended := c.beginWork()
	if ended != nil {
		return ended
	}
	c.resting = false
	err := c.contain(func() error { return c.dispatch(ctx, kind, body) })
	if ended := c.endWork(); ended != nil {
		return ended
	}
	if err != nil {
		e := asError(err)
		if e.Severity == severityFatal {
			return e
		}
		c.send(e.response(severityError))
		c.session.Abort()
		c.skipping = true
	}
	if kind == msgQuery || kind == msgSync || kind == msgFunctionCall {
		c.ready()
	}
	return nil
}

func (c *Conn) ready() {
	c.status = c.session.Ready()
	if c.status == TxIdle {
		c.sendNotifications()
	}
	c.out = append(c.out, 'Z', 0, 0, 0, 5, byte(c.status))
	c.skipping, c.resting = false, true
	_ = c.flush()
}

func (c *Conn) dispatch(ctx context.Context, kind byte, body []byte) error {
	switch kind {
	case msgQuery:
		return c.query(ctx, body)
	case msgParse:
		return c.parse(ctx, body)
	case msgBind:
		return c.bind(ctx, body)
	case msgDescribe:
		return c.describe(ctx, body)
	case msgExecute:
		return c.execute(ctx, body)
	case msgClose:
		return c.release(body)
	case msgSync:
		return c.session.Sync(ctx)
	}
	return newError(sqlerr.FeatureNotSupported, "the function call message is not supported")
}

func (c *Conn) query(ctx context.Context, body []byte) error {
	var m pgproto3.Query
	if err := m.Decode(body); err != nil {
		return violation("%v", err)
	}
	return c.session.Query(ctx, m.String)
}

func (c *Conn) parse(ctx context.Context, body []byte) error {
	var m pgproto3.Parse
	if err := m.Decode(body); err != nil {
		return violation("%v", err)
	}
	if err := c.session.Parse(ctx, m.Name, m.Query, m.ParameterOIDs); err != nil {
		return err
	}
	c.send(&pgproto3.ParseComplete{})
	return nil
}

func (c *Conn) bind(ctx context.Context, body []byte) error {
	var m pgproto3.Bind
	if err := m.Decode(body); err != nil {
		return violation("%v", err)
	}
	if n := len(m.ParameterFormatCodes); n > 1 && n != len(m.Parameters) {
		return newError(sqlerr.ProtocolViolation, "bind message has %d parameter formats but %d parameters", n, len(m.Parameters))
	}
	for _, codes := range [][]int16{m.ParameterFormatCodes, m.ResultFormatCodes} {
		if i := slices.IndexFunc(codes, func(code int16) bool { return code != 0 && code != 1 }); i >= 0 {
			return newError(sqlerr.InvalidParameterValue, "unsupported format code: %d", codes[i])
		}
	}
	err := c.session.Bind(ctx, Binding{
		Portal: m.DestinationPortal, Statement: m.PreparedStatement,
		Parameters: m.Parameters, ParameterFormats: m.ParameterFormatCodes, ResultFormats: m.ResultFormatCodes,
	})
	if err != nil {
		return err
	}
	c.send(&pgproto3.BindComplete{})
	return nil
}

func (c *Conn) describe(ctx context.Context, body []byte) error {
	kind, name := objectName(body)
	d, err := c.session.Describe(ctx, kind, name)
	if err != nil {
		return err
	}
	if kind == Statement {
		c.send(&pgproto3.ParameterDescription{ParameterOIDs: d.ParameterTypes})
	}
	if d.ReturnsRows {
		c.WriteColumns(d.Columns)
	} else {
		c.send(&pgproto3.NoData{})
	}
	return nil
}

func (c *Conn) execute(ctx context.Context, body []byte) error {
	f := fields{rest: body}
	portal := string(f.text())
	limit := max(int32(byteOrder.Uint32(f.rest)), 0)
	suspended, err := c.session.Execute(ctx, portal, int(limit))
	if suspended && err == nil {
		c.send(&pgproto3.PortalSuspended{})
	}
	return err
}

func (c *Conn) release(body []byte) error {
	c.session.Release(objectName(body))
	c.send(&pgproto3.CloseComplete{})
	return nil
}

// objectName reads the body of a Describe or a Close.
func objectName(body []byte) (Object, string) { return Object(body[0]), string(body[1 : len(body)-1]) }
