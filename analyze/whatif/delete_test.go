package whatif_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/whatif"
	"cmt/snapshot"
)

func TestDelete(t *testing.T) {
	storage := func(policy string, more ...string) []string {
		return append(more,
			object("v1", "PersistentVolumeClaim", "data", "", "spec: {volumeName: disk}"),
			`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk},
  spec: {claimRef: {namespace: shop, name: data}, persistentVolumeReclaimPolicy: `+policy+"}}")
	}
	for name, test := range map[string]struct {
		objects []string
		kind    schema.GroupKind
		target  string
		want    string
		safe    bool
	}{
		"an owner takes its pods, and their Service breaks": {
			objects: append(web("a"), service), kind: snapshot.ReplicaSetKind, target: "web",
			want: "deleted: web web-0; breaks: front",
		},
		"a controller makes its pod anew": {
			objects: append(web("a"), service), kind: snapshot.PodKind, target: "web-0",
			want: "deleted: web-0; recreated: web-0", safe: true,
		},
		"a claim takes its volume": {
			objects: storage("Delete"), kind: snapshot.PVCKind, target: "data",
			want: "deleted: data disk; data lost: disk",
		},
		"a retained volume stays": {
			objects: storage("Retain"), kind: snapshot.PVCKind, target: "data",
			want: "deleted: data; kept: disk", safe: true,
		},
		"a claim in use is held": {
			objects: storage("Delete", pod("user", "", "a", "{name: v, persistentVolumeClaim: {claimName: data}}")),
			kind:    snapshot.PVCKind, target: "data",
			want: "held: data; breaks: user",
		},
		"a namespace takes all that is in it, for good": {
			objects: append(web("a"), service, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"),
			kind:    snapshot.NamespaceKind, target: "shop",
			want: "deleted: front shop web web-0", safe: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := captured(t, test.objects)
			got, err := whatif.Delete(t.Context(), c, entry(t, c, test.kind, test.target))
			if err != nil {
				t.Fatal(err)
			}
			parts := slices.Concat(
				section("deleted", got.Deleted), section("held", got.Held), section("data lost", got.DataLost),
				section("kept", got.Kept), section("recreated", got.Recreated), section("breaks", got.Breaks))
			wantSame(t, "result", test.want, strings.Join(parts, "; "))
			wantSame(t, "safe", test.safe, got.Safe)
			wantSame(t, "unknown", nil, got.Unknown)
		})
	}
}

func section(title string, effects []whatif.Effect) []string {
	if len(effects) == 0 {
		return nil
	}
	var names []string
	for _, e := range effects {
		names = append(names, e.Object.Name)
	}
	slices.Sort(names)
	return []string{title + ": " + strings.Join(names, " ")}
}

func TestDeleteNamesTheListsThatItLacks(t *testing.T) {
	c := captured(t, web("a"), snapshot.ServiceKind)
	got, err := whatif.Delete(t.Context(), c, entry(t, c, snapshot.ReplicaSetKind, "web"))
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, "unknown", []string{"more may go or break among the lists that are not complete: Service"}, got.Unknown)
}
