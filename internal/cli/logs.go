package cli

import (
	"io"
	"log/slog"

	"github.com/spf13/cobra"
)

type logOptions struct{ format, level string }

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

func addLogFlags(cmd *cobra.Command) *logOptions {
	options := &logOptions{}
	addChoice(cmd, &options.format, "log-format", "the form of the log's lines", "text", "json")
	addChoice(cmd, &options.level, "log-level", "the least that is logged", "info", "debug", "warn", "error")
	return options
}

// install returns the logger, and makes it the default, which checkers and libraries write to.
func (o logOptions) install(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: logLevels[o.level]}
	var handler slog.Handler = slog.NewTextHandler(out, options)
	if o.format == "json" {
		handler = slog.NewJSONHandler(out, options)
	}
	logger := slog.New(handler)
	slog.SetDefault(logger)
	return logger
}
