// Package redact removes credentials from a snapshot on its way in.
//
// A value goes because of where it lies (a Secret's data), what it is called
// (DB_PASSWORD) or what it looks like (a private key). In its place comes a
// marker that holds a keyed digest, so that a changed value shows as changed
// while a guess at it can't be tested. All else stays byte for byte.
//
// [Hidden], [Visible] and [Incomparable] tell analyzers what can still be
// concluded from such a value. [Anonymize] is a further step, on the way out,
// for addresses and host names.
//
// A new rule goes in names.go for a name, shapes.go for a token's prefix,
// command.go for a program's flag, or path.go for a field of one kind.
package redact

import (
	"context"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"cmt/snapshot"
)

// A Redactor applies the built-in rules and a user's. It is safe for concurrent use.
type Redactor struct {
	key    func() Key
	config Config
	user   *userRules
	seed   maphash.Seed
}

// New returns a Redactor. It calls key at most once, when there is first
// something to remove or a fingerprint to give.
func New(key func() Key, config Config) (*Redactor, error) {
	user, err := config.compile()
	if err != nil {
		return nil, fmt.Errorf("redaction rules: %w", err)
	}
	return &Redactor{key: sync.OnceValue(key), config: config, user: user, seed: maphash.MakeSeed()}, nil
}

// Fingerprint changes whenever the key or the config does, and reveals neither.
func (r *Redactor) Fingerprint() string {
	return hex.EncodeToString(r.key().digest("fingerprint", fmt.Sprintf("%q", r.config))[:16])
}

// Source returns src with its objects, its logs and its manifest's free text
// redacted, and with the manifest's Redaction set. What has been redacted
// before, under any key, passes through unchanged.
func (r *Redactor) Source(src snapshot.Source) snapshot.Source {
	return func(ctx context.Context, next snapshot.Writer) (*snapshot.Manifest, error) {
		w := &writer{redactor: r, next: next, tally: newTally()}
		manifest, err := src(ctx, w)
		if manifest != nil {
			manifest = w.manifest(*manifest)
		}
		return manifest, err
	}
}

// A writer redacts one snapshot.
type writer struct {
	redactor *Redactor
	next     snapshot.Writer
	tally    *tally
}

func (w *writer) WriteObject(o snapshot.Object) error {
	result := w.redactor.object(o)
	w.tally.addObject(o.Ref, result)
	o.JSON = result.data
	return w.next.WriteObject(o)
}

func (w *writer) WriteFile(f snapshot.File) error {
	if !describesAPI(f) {
		result := w.redactor.text(f.Data, inLogs)
		w.tally.addText(f.Name, result)
		f.Data = result.data
	}
	return w.next.WriteFile(f)
}

// describesAPI tells discovery and schemas from logs.
func describesAPI(f snapshot.File) bool {
	return f.Name == snapshot.DiscoveryFile || strings.HasPrefix(f.Name, snapshot.OpenAPIDir)
}

func (w *writer) manifest(m snapshot.Manifest) *snapshot.Manifest {
	m.Coverage, m.Problems = slices.Clone(m.Coverage), slices.Clone(m.Problems)
	texts := []*string{&m.Cluster.Server}
	for i := range m.Coverage {
		texts = append(texts, &m.Coverage[i].Reason)
	}
	for i := range m.Problems {
		texts = append(texts, &m.Problems[i].Message)
	}
	removed, changed := w.tally.total()
	for _, text := range texts {
		result := w.redactor.text([]byte(*text), inManifest)
		*text = string(result.data)
		removed.add(result.markers)
		changed = changed || result.changed
	}

	redaction := &snapshot.Redaction{Removed: removed.byName()}
	if changed {
		redaction.KeyID = w.redactor.key().id()
	} else if m.Redaction != nil {
		redaction.KeyID = m.Redaction.KeyID
	}
	m.Redaction = redaction
	return &m
}
