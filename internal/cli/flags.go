package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is a flag that takes one of a few words.
type choice[Word ~string] struct {
	chosen *Word
	words  []string
}

// addChoice declares a flag whose default is the first word, and which shells can complete.
func addChoice[Word ~string](cmd *cobra.Command, chosen *Word, name, usage string, words ...Word) {
	c := &choice[Word]{chosen: chosen}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	*chosen = words[0]
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c *choice[Word]) Type() string   { return "word" }
func (c *choice[Word]) String() string { return string(*c.chosen) }

func (c *choice[Word]) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(c.words, text) {
		return errors.New("want one of " + strings.Join(c.words, ", "))
	}
	*c.chosen = Word(text)
	return nil
}

func addURLFlag(cmd *cobra.Command, url *string) {
	cmd.Flags().StringVar(url, "url", defaultURL, "the server's connection `URL`; the password may also be in PLUMBLINE_PASSWORD")
}

func addDataDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "data-dir", "./plumbline-data", "the `folder` of the catalog and the secrets' key")
}

// noArgs does not repeat an argument, as cobra's does: it may be a URL with a password.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes only flags; see %s --help", cmd.Name(), cmd.CommandPath())
	}
	return nil
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one FILE; see %s --help", cmd.Name(), cmd.CommandPath())
	}
	return nil
}

// addCompletions tells shells what each flag takes, from the word that its usage has for the value.
func addCompletions(cmd *cobra.Command) {
	if !strings.Contains(cmd.Use, "FILE") {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		switch value, _ := pflag.UnquoteUsage(flag); value {
		case "file", "":
		case "folder":
			_ = cmd.MarkFlagDirname(flag.Name) // the flag exists
		default:
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.NoFileCompletions) // a choice keeps its own
		}
	})
}
