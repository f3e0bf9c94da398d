package lex

// A Statement is one statement of a script, from its first token to its last, without the semicolon.
type Statement struct {
	Text  string
	Start int // its byte offset in the script
}

// Split cuts a script at its semicolons, and leaves out empty statements.
func Split(script string) ([]Statement, error) {
	var statements []Statement
	s := Scanner{Text: script}
	for start, end := -1, 0; ; {
		t, err := s.Next()
		if err != nil {
			return nil, err
		}
		if t.Kind != End && t.Text != ";" {
			if end = s.Offset; start < 0 {
				start = t.Start
			}
			continue
		}
		if start >= 0 {
			statements = append(statements, Statement{script[start:end], start})
			start = -1
		}
		if t.Kind == End {
			return statements, nil
		}
	}
}
