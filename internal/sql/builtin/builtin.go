// Package builtin lists PostgreSQL's functions, operators and casts, one sub-package per chapter of its manual.
package builtin

import (
	"github.com/plumbline-db/plumbline/internal/sql/builtin/aggregate"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/arrayfn"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/cast"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/compare"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/datetime"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/formatting"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/jsonfn"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/mathfn"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/misc"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/pattern"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/series"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/stringfn"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/window"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
)

var chapters = []func(*fn.Registry){
	aggregate.Register,
	arrayfn.Register,
	cast.Register,
	compare.Register,
	datetime.Register,
	formatting.Register,
	jsonfn.Register,
	mathfn.Register,
	misc.Register,
	pattern.Register,
	series.Register,
	stringfn.Register,
	window.Register,
}

// Register declares everything that needs neither a catalog nor a session.
func Register(r *fn.Registry) {
	for _, register := range chapters {
		register(r)
	}
}
