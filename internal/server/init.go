package server

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/textfile"
)

// runInit runs --init as the first administrator, contacting no upstream.
func (s *Server) runInit(ctx context.Context) error {
	path := s.config.Init
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--init: %w", err)
	}
	if data, err = textfile.Decode(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	local, err := s.sessions.Local(roles.FirstName)
	if err != nil {
		return err
	}
	defer local.Close()
	local.Offline = true
	local.Notice = func(severity string, notice *sqlerr.Error) {
		if severity == "WARNING" {
			s.config.Log.Warn(notice.Message, "file", path, "hint", notice.Hint)
		}
	}
	if err := local.Exec(ctx, string(data)); err != nil {
		return placed(path, string(data), sqlerr.From(err))
	}
	return nil
}

// placed words an error as a compiler does. It does not quote the line, which may hold a secret.
func placed(path, script string, e *sqlerr.Error) error {
	line, column := textfile.Position(script, e.Position-1)
	var more strings.Builder
	if e.Detail != "" {
		more.WriteString("\nDETAIL: " + e.Detail)
	}
	if clue := textfile.LookAlike(lineAt(script, e.Position-1), line); clue != "" && e.Code == sqlerr.SyntaxError {
		more.WriteString("\nDETAIL: " + clue)
	}
	if e.Hint != "" {
		more.WriteString("\nHINT: " + e.Hint)
	}
	return fmt.Errorf("%s:%d:%d: %w%s", path, line, column, e, more.String())
}

func lineAt(text string, offset int) string {
	offset = min(max(offset, 0), len(text))
	line := text[strings.LastIndexAny(text[:offset], "\r\n")+1:]
	return line[:strings.IndexAny(line+"\n", "\r\n")]
}
