// Package backup copies a data folder's catalog to a file and back. A backup is a catalog file as of one commit, without
// the secrets' key. A running server holds the catalog's lock, so it hands out copies on a socket in its data folder.
package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	// SocketName is the socket's file in a data folder. Only the folder's owner can connect.
	SocketName = "backup.sock"
	// maxSocketPath is the longest address that every Unix takes.
	maxSocketPath = 103
	// transferTimeout bounds how long a reader can make the server hold a copy.
	transferTimeout = 10 * time.Minute
)

// Serve sends a copy of the catalog to each client of the folder's socket, until stop. The caller holds the folder's lock.
func Serve(dir string, catalog io.WriterTo, log *slog.Logger) (stop func(), err error) {
	path := filepath.Join(dir, SocketName)
	listener, err := listen(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		for ctx.Err() == nil {
			if conn, err := listener.Accept(); err == nil {
				serving.Go(func() { send(ctx, conn, catalog, log) })
			} else if ctx.Err() == nil {
				time.Sleep(100 * time.Millisecond) // out of file descriptors, for now
			}
		}
	})
	return func() {
		cancel()
		_, _ = listener.Close(), os.Remove(path) // the next start replaces a socket that is left
		serving.Wait()
	}, nil
}

func listen(path string) (listener net.Listener, err error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Linux gives the file the socket's mode, so there it is private from its first moment.
	config := net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
		return socket.Control(func(fd uintptr) { _ = syscall.Fchmod(int(fd), 0o600) })
	}}
	err = withAddress(path, func(address string) (err error) {
		listener, err = config.Listen(context.Background(), "unix", address)
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(false) // by then its address may mean another folder
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// send copies to memory first, so that commits never wait for the reader, and a full disk is no obstacle.
func send(ctx context.Context, conn net.Conn, catalog io.WriterTo, log *slog.Logger) {
	ctx, finish := context.WithTimeout(ctx, transferTimeout)
	defer finish()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var copied bytes.Buffer
	size, err := catalog.WriteTo(&copied)
	if err == nil {
		_, err = copied.WriteTo(conn)
	}
	if err != nil {
		log.Warn("could not send a backup", "error", err)
		return
	}
	log.Info("sent a backup", "bytes", size)
}

func dial(ctx context.Context, dir string) (conn net.Conn, err error) {
	err = withAddress(filepath.Join(dir, SocketName), func(address string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", address)
		return err
	})
	return conn, err
}

// withAddress reaches a socket whose path is too long for an address through a descriptor of its folder.
func withAddress(path string, use func(address string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if len(path) <= maxSocketPath {
		return use(path)
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }() // nothing was written
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(path)))
}
