package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

func redactedOrNot(redacted bool) snapshot.Manifest {
	if redacted {
		return snapshot.Manifest{Redaction: new(snapshot.Redaction)}
	}
	return snapshot.Manifest{}
}

func TestADatabaseIsRedactedOrNot(t *testing.T) {
	for _, tc := range []struct {
		held              []bool
		redacted, refused bool
		unredacted        []int64
	}{
		{nil, true, false, nil},
		{nil, false, false, []int64{1}},
		{[]bool{true}, true, false, nil},
		{[]bool{false}, false, false, []int64{1, 2}},
		{[]bool{true}, false, true, nil},
		{[]bool{false}, true, true, nil},
		{[]bool{true, false}, false, true, nil},
		{[]bool{true, false}, true, false, []int64{2}},
	} {
		path := tempPath(t, "s.db")
		for _, redacted := range tc.held {
			_, err := SaveAnyCluster(t.Context(), path, content{}.source(redactedOrNot(redacted)))
			check(t, err)
		}
		before, _ := os.ReadFile(path)
		early := CheckRedaction(t.Context(), path, tc.redacted)
		saved, err := SaveStrict(t.Context(), path, content{}.source(redactedOrNot(tc.redacted)))
		if !tc.refused {
			check(t, errors.Join(early, err))
		} else if !errors.Is(early, ErrMixedRedaction) || !errors.Is(err, ErrMixedRedaction) || readBytes(t, path) != string(before) {
			t.Errorf("%+v changed the file, or gave the errors %v and %v", tc, early, err)
		}
		wantSame(t, "unredacted", tc.unredacted, saved.Unredacted)
		wantOnlyFile(t, path)
	}
}

func TestATarballThatAppearsMeanwhileIsNotReplaced(t *testing.T) {
	path := tempPath(t, "s.tar.gz")
	_, err := SaveStrict(t.Context(), path, func(context.Context, snapshot.Writer) (*snapshot.Manifest, error) {
		save(t, path, sample())
		return new(snapshot.Manifest), nil
	})
	if !errors.Is(err, ErrTarballExists) {
		t.Errorf("got the error %v", err)
	}
	wantContent(t, open(t, path), sample())
	wantOnlyFile(t, path)

	check(t, os.Truncate(path, 0))
	_, err = SaveStrict(t.Context(), path, sample().source(snapshot.Manifest{}))
	check(t, err)
}

func TestPruningTheLastPlaintextRewritesEvenALargeFile(t *testing.T) {
	noise := make([]byte, sqlfile.QuickToRewrite+100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	stays, goes := string(noise[:sqlfile.QuickToRewrite]), string(noise[sqlfile.QuickToRewrite:])
	path := tempPath(t, "s.db")
	save(t, path, content{"stays": stays, "goes": goes})
	_, err := Save(t.Context(), path, content{"stays": stays}.source(redactedOrNot(true)))
	check(t, err)
	pruned := prune(t, path, PruneOptions{Keep: Retention{Count: 1}, Routine: true})
	if pruned.BytesAfter >= pruned.BytesBefore || len(pruned.Unredacted) > 0 {
		t.Errorf("the file was not rewritten, or still holds plaintext: %+v", pruned)
	}
}

func TestOnlyTheLastManifestIsReadUnlessMixed(t *testing.T) {
	path := tempPath(t, "s.db")
	add := func(redacted bool) []int64 {
		saved, err := SaveAnyCluster(t.Context(), path, content{}.source(redactedOrNot(redacted)))
		check(t, err)
		return saved.Unredacted
	}
	add(false)
	add(false)
	forge(t, path, sqlfile.Manifests, replacing(`"unmixed"`, `"unknown"`)) // as the first release wrote it
	add(false)
	// Had it been read, @1 would count as damaged and be left out.
	tamper(t, path, "UPDATE manifest SET checksum = 0 WHERE id = 1")
	wantSame(t, "unredacted", []int64{1, 2, 3}, add(true))
	wantSame(t, "unredacted", []int64{1, 2, 3}, add(true))
	wantSame(t, "unredacted", []int64{1, 2, 3, 6}, add(false))
}
