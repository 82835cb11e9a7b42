package redact

import (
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
)

const keyVariable = "CMT_REDACTION_KEY"

// A Key is the secret behind the digests. Without it, a guess at a removed
// value can't be tested against a snapshot.
type Key struct {
	// secret is a hash of the key's text, so that printing a Key by accident
	// doesn't show a phrase that may be in use elsewhere.
	secret [sha256.Size]byte
}

func newKey(text string) Key {
	return Key{sha256.Sum256([]byte(text))}
}

// id names the key, in eight hex digits, without revealing it.
func (k Key) id() string {
	return hex.EncodeToString(k.Digest("id", "")[:keyIDLen/2])
}

// Digest hashes text for one purpose, so that no value's digest is the key's id.
func (k Key) Digest(purpose, text string) []byte {
	mac := hmac.New(sha256.New, k.secret[:])
	mac.Write([]byte(purpose + "\x00"))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// LoadKey returns the key in CMT_REDACTION_KEY, or else the one in the user's
// config folder, which it creates on first use. Where that fails it calls warn
// and returns a key that lasts only for this run.
func LoadKey(warn func(string)) Key {
	key, err := userKey(createKey)
	if err != nil {
		warn(fmt.Sprintf("can't keep a redaction key (%v); using a throwaway key, so removed values "+
			"can't be compared with those of other snapshots. Set %s to avoid this.", err, keyVariable))
	}
	return key
}

// ReadKey is [LoadKey] for a caller that writes nothing. Where there is no key
// yet, it returns one that lasts only for this run.
func ReadKey() Key {
	key, _ := userKey(func(string) error { return fs.ErrNotExist })
	return key
}

// userKey returns a throwaway key with any error.
func userKey(create func(path string) error) (Key, error) {
	// A variable filled from a file often ends in a newline, and must give the
	// same key as that file.
	if text := strings.TrimSpace(os.Getenv(keyVariable)); text != "" {
		return newKey(text), nil
	}
	text, err := savedKey(create)
	if err != nil {
		text = rand.Text()
	}
	return newKey(text), err
}

func savedKey(create func(path string) error) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "cmt", "redaction.key")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return "", err
		}
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(string(data))
	if text == "" {
		return "", fmt.Errorf("%s is empty", path)
	}
	return text, nil
}

// createKey puts a random key at path unless another process gets there first.
// A link, unlike a rename, fails rather than replace that process's key.
func createKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".redaction.key-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(rand.Text() + "\n")
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Link(temp.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
