package regex

// quantified applies the quantifier that follows an atom, if one does.
func (p *parser) quantified(atom *node) (*node, error) {
	p.skipComments()
	least, most, prefers := 0, unbounded, longest
	switch {
	case p.take("*"):
	case p.Syntax != Basic && p.take("+"):
		least = 1
	case p.Syntax != Basic && p.take("?"):
		most = 1
	case p.takeBound():
		var err error
		if least, most, prefers, err = p.bound(); err != nil {
			return nil, err
		}
	default:
		return atom, nil
	}
	if p.takeAdvanced("?") && prefers != 0 {
		prefers = shortest
	}
	if atom.kind == backref && most > 0 {
		atom.min, atom.max, atom.traits = least, most, atom.traits|prefers
		return atom, nil
	}
	return newRepetition(atom, least, most, prefers), nil
}

// takeBound takes a brace that opens a count. Outside the basic syntax any other brace is an ordinary character.
func (p *parser) takeBound() bool {
	before := p.rest
	if !p.take(p.operator("{")) {
		return false
	}
	if p.skipSpace(); p.Syntax == Basic || p.atAny(digits) {
		return true
	}
	p.rest = before
	return false
}

func (p *parser) bound() (least, most int, prefers traits, err error) {
	least = p.count()
	if most = least; p.take(",") {
		most, prefers = unbounded, longest
		if p.skipSpace(); p.atAny(digits) {
			most = p.count()
		}
	}
	switch {
	case p.rest == "":
		err = errBraces
	case least > most || least > maxCount || most > maxCount && most != unbounded || !p.take(p.operator("}")):
		err = errCount
	}
	return least, most, prefers, err
}

func (p *parser) count() (n int) {
	for ; p.atAny(digits); p.skipSpace() {
		n = min(10*n+int(p.next()-'0'), maxCount+1)
	}
	return n
}
