// Package verifier makes and reads SCRAM-SHA-256 password verifiers, in the text form that PostgreSQL stores.
package verifier

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/xdg-go/scram"
)

const (
	prefix     = "SCRAM-SHA-256$"
	iterations = 4096
	saltSize   = 16

	// maxIterations bounds the work that checking one password against a user-supplied verifier may cost.
	maxIterations = 1 << 20
)

// New derives a verifier for the password under a fresh salt.
func New(password string) (string, error) {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // documented never to fail
	keys, err := derive(password, scram.KeyFactors{Salt: string(salt), Iters: iterations})
	if err != nil {
		return "", err
	}
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("%s%d:%s$%s:%s", prefix, iterations, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), nil
}

// Parse reads a verifier, and reports whether the text is one.
func Parse(text string) (keys scram.StoredCredentials, ok bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	factors, digests, _ := strings.Cut(rest, "$")
	count, salt, _ := strings.Cut(factors, ":")
	stored, server, _ := strings.Cut(digests, ":")
	keys.Iters, _ = strconv.Atoi(count)
	keys.Salt, keys.StoredKey, keys.ServerKey = string(decode(salt)), decode(stored), decode(server)
	return keys, ok && keys.Iters > 0 && keys.Iters <= maxIterations && keys.Salt != "" &&
		len(keys.StoredKey) == sha256.Size && len(keys.ServerKey) == sha256.Size
}

// Decoy returns keys that no password matches. They look like a real user's, and are the same for the same seed and user.
func Decoy(seed []byte, user string) scram.StoredCredentials {
	mac := hmac.New(sha256.New, seed)
	mac.Write([]byte(user))
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(mac.Sum(nil)[:saltSize]), Iters: iterations},
		StoredKey:  make([]byte, sha256.Size),
		ServerKey:  make([]byte, sha256.Size),
	}
}

// Matches reports whether the verifier was made from the password. It takes as long when the text is no verifier.
func Matches(text, password string) bool {
	want, ok := Parse(text)
	if !ok {
		want = Decoy(nil, "")
	}
	got, err := derive(password, want.KeyFactors)
	return err == nil && hmac.Equal(got.StoredKey, want.StoredKey) && ok
}

// derive follows PostgreSQL in using a password as it stands when SASLprep rejects it.
func derive(password string, factors scram.KeyFactors) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return scram.StoredCredentials{}, err
		}
	}
	return client.GetStoredCredentialsWithError(factors)
}

func decode(text string) []byte {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return data
}
