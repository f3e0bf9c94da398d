package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
)

// Where the key is kept. The variable wins over the file, and lacks the prefix that FROM ENV may read.
const (
	KeyVariable = "PLUMBLINE_ENCRYPTION_KEY"
	KeyFileName = "secrets.key"
)

const keySize = 32

// ErrNoKey is returned by ReadKey when neither the environment nor the data folder has a key.
var ErrNoKey = errors.New("the secrets' key is missing")

// A Key encrypts secrets with AES-256-GCM.
type Key struct {
	aead          cipher.AEAD
	mac, material []byte
}

// ReadKey returns the key of a data folder.
func ReadKey(dir string) (*Key, error) {
	if text := os.Getenv(KeyVariable); text != "" {
		return parseKey(text, KeyVariable)
	}
	path := filepath.Join(dir, KeyFileName)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: put it back as %s, or give its content in %s", ErrNoKey, path, KeyVariable)
	case err != nil:
		return nil, err
	case info.Mode().Perm()&0o077 != 0:
		return nil, fmt.Errorf("%s is open to other users; run chmod 600 on it", path)
	}
	return ReadKeyFile(path)
}

// ReadKeyFile returns the key in a file that is kept anywhere.
func ReadKeyFile(path string) (*Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseKey(string(text), path)
}

// CreateKey writes a new key into a data folder that has none.
func CreateKey(dir string) (*Key, error) {
	key, err := RandomKey()
	if err != nil {
		return nil, err
	}
	return key, key.Install(dir)
}

// RandomKey returns a new key that is stored nowhere.
func RandomKey() (*Key, error) {
	material := make([]byte, keySize)
	_, _ = rand.Read(material) // never fails
	return newKey(material)
}

// Install writes the key into a data folder. It fails if the folder has another.
func (k *Key) Install(dir string) error {
	path := filepath.Join(dir, KeyFileName)
	if present, err := ReadKeyFile(path); err == nil && hmac.Equal(present.material, k.material) {
		return nil
	}
	err := atomicfile.Create(path, func(file *os.File) error {
		_, err := fmt.Fprintf(file, "%x\n", k.material)
		return err
	})
	if err != nil {
		return fmt.Errorf("writing the secrets' key: %w", err)
	}
	return nil
}

func parseKey(text, origin string) (*Key, error) {
	material, err := hex.DecodeString(strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")))
	if err != nil || len(material) != keySize {
		return nil, fmt.Errorf("%s must hold %d hexadecimal digits, as from `openssl rand -hex %d`", origin, 2*keySize, keySize)
	}
	return newKey(material)
}

func newKey(material []byte) (*Key, error) {
	block, err := aes.NewCipher(derive(material, "encryption"))
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Key{aead, derive(material, "digests"), material}, err
}

func derive(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// Digest returns a hash of text from which nobody without the key can guess the text.
func (k *Key) Digest(text string) []byte { return derive(k.mac, text) }

// seal binds the ciphertext to the secret's id, so that it cannot be moved to another.
func (k *Key) seal(id, text string) []byte { return k.aead.Seal(nil, nil, []byte(text), []byte(id)) }

func (k *Key) open(id string, sealed []byte) (string, error) {
	text, err := k.aead.Open(nil, nil, sealed, []byte(id))
	return string(text), err
}
