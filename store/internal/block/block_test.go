package block

import (
	"testing"

	"github.com/tidwall/gjson"
)

func lines(s Sealed) ([][]byte, error) {
	data, err := s.Open(nil)
	if err != nil {
		return nil, err
	}
	return Split(data)
}

func TestSplitAndJoin(t *testing.T) {
	cases := [][2]string{
		{`{"metadata":{"name":"a"}}`, `{"metadata":{"name":"a"}}`},
		{`{"metadata":{"managedFields":[{"a":1}],"name":"a"}}`, `{"metadata":{"name":"a"}}`},
		{`{"kind":"X","metadata":{"name":"a","managedFields":[]},"spec":{}}`, `{"kind":"X","metadata":{"name":"a"},"spec":{}}`},
		{`{"metadata": {"name": "a" , "managedFields" : null }}`, `{"metadata": {"name": "a"  }}`},
		{`{"metadata":{"managedFields":[]}}`, `{"metadata":{}}`},
		{`{"spec":{"metadata":{"managedFields":[]}},"metadata":{"name":"a"}}`, `{"spec":{"metadata":{"managedFields":[]}},"metadata":{"name":"a"}}`},
	}
	var b Builder
	for _, c := range cases {
		found := gjson.Get(c[0], "metadata.managedFields")
		if lean := b.Add([]byte(c[0]), Span{found.Index, found.Index + len(found.Raw)}); string(lean) != c[1] {
			t.Errorf("lean form of %s is %s, want %s", c[0], lean, c[1])
		}
	}
	sealedBodies, sealedManaged := b.Seal()
	bodies, err := lines(sealedBodies)
	if err != nil {
		t.Fatal(err)
	}
	managed, err := lines(sealedManaged)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if whole, err := Join(bodies[i], managed[i]); string(whole) != c[0] {
			t.Errorf("%s came back as %s, %v", c[0], whole, err)
		}
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	sealed := Seal([]byte(`{"metadata":{"name":"a"}}`))
	for bit := range 8 * len(sealed.Data) {
		sealed.Data[bit/8] ^= 1 << (bit % 8)
		if data, err := sealed.Open(nil); err == nil {
			t.Fatalf("with bit %d flipped, read %q", bit, data)
		}
		sealed.Data[bit/8] ^= 1 << (bit % 8)
	}
}
