package cli

import (
	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/backup"
	"github.com/plumbline-db/plumbline/internal/secrets"
)

func backupCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy the catalog to a file, whether or not the server runs", Args: oneFile,
		Long: "Copy the catalog, as of one commit, to a file, and verify the copy. The server may be running or stopped.\n" +
			"Run it as the user who owns the data folder; it needs no password. The secrets' key is left out: keep that apart.",
		Example: "  plumbline backup monday.backup\n  plumbline backup --data-dir /var/lib/plumbline /backups/plumbline.backup",
		RunE: func(cmd *cobra.Command, args []string) error {
			size, err := backup.Save(cmd.Context(), dir, args[0])
			if err == nil {
				cmd.Printf("Wrote and verified %s (%d bytes). It does not hold %s: keep a copy of that apart.\n", args[0], size, secrets.KeyFileName)
			}
			return err
		},
	}
	addDataDirFlag(cmd, &dir)
	return cmd
}

func restoreCommand() *cobra.Command {
	var dir, keyFile string
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Make a new data folder from a backup", Args: oneFile,
		Long: "Verify a backup, and make it the catalog of a data folder that has none. If it holds secrets, their key must be\n" +
			"in --key-file, in " + secrets.KeyVariable + ", or in that folder already.",
		Example: "  plumbline restore monday.backup --data-dir restored --key-file /safe/secrets.key\n  plumbline serve --data-dir restored",
		RunE: func(cmd *cobra.Command, args []string) error {
			err := backup.Restore(args[0], dir, keyFile)
			if err == nil {
				cmd.Printf("Restored %s into %s.\n", args[0], dir)
			}
			return err
		},
	}
	addDataDirFlag(cmd, &dir)
	cmd.Flags().StringVar(&keyFile, "key-file", "", "a `file` with the secrets' key, which is copied to the data folder")
	return cmd
}
