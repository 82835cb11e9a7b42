package store

import (
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
	"cmt/snapshot/skim"
	"cmt/store/internal/block"
	"cmt/store/internal/match"
)

// entryConverter copies what it takes of a row, so that no entry holds on to all the text of its block.
func entryConverter() func(row) (snapshot.Entry, error) {
	kept := new(arena)
	namespaceOf := match.Remembering(kept.copy)
	labelsOf := match.Remembering(snapshot.ParseLabels)
	ownersOf := match.Remembering(func(json string) []metav1.OwnerReference { return parseOwners(json, kept) })
	return func(r row) (snapshot.Entry, error) {
		return snapshot.Entry{
			Ref: r.ref(namespaceOf(r.Namespace), kept.copy(r.Name)), ID: r.id,
			UID: types.UID(kept.copy(unpackUID(r.UID))), Created: r.Created.UTC(), Deleting: r.Deleted != 0,
			Labels: labelsOf(r.Labels), Owners: ownersOf(r.Owners),
			Partial: r.Known != block.Full, LabelsUnknown: r.Known == block.PartialWithoutLabels,
		}, nil
	}
}

func parseOwners(json string, kept *arena) []metav1.OwnerReference {
	var owners []metav1.OwnerReference
	c := skim.Over(json)
	for range c.Elements() {
		var owner metav1.OwnerReference
		for key := range c.Members() {
			switch value := c.Value(); key {
			case "apiVersion":
				owner.APIVersion = kept.copy(value.Str)
			case "kind":
				owner.Kind = kept.copy(value.Str)
			case "name":
				owner.Name = kept.copy(value.Str)
			case "uid":
				owner.UID = types.UID(kept.copy(value.Str))
			case "controller":
				owner.Controller = optionalBool(value)
			case "blockOwnerDeletion":
				owner.BlockOwnerDeletion = optionalBool(value)
			}
		}
		owners = append(owners, owner)
	}
	return owners
}

func optionalBool(value gjson.Result) *bool {
	if !value.IsBool() {
		return nil
	}
	return new(value.Bool())
}

// An arena keeps short strings side by side. The index of a large cluster has a
// million, and the garbage collector would otherwise visit each by itself.
type arena struct{ chunk strings.Builder }

func (a *arena) copy(text string) string {
	const largestChunk = 16 << 10
	if a.chunk.Len()+len(text) > a.chunk.Cap() {
		size := max(len(text), min(2*a.chunk.Cap(), largestChunk))
		a.chunk.Reset()
		a.chunk.Grow(size)
	}
	start := a.chunk.Len()
	a.chunk.WriteString(text)
	return a.chunk.String()[start:]
}
