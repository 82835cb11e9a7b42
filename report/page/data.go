package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"html/template"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"cmt/analyze/graph"
	"cmt/report/term"
	"cmt/snapshot"
)

// data is what the page's scripts read: the scope, the index, and blocks of details
// that they unpack one at a time.
type data struct {
	Scope, Index template.JS
	Blocks       []dataBlock
	// Objects counts those that could be browsed, Listed those that have a row,
	// and Detailed those that have a detail too.
	Objects, Listed, Detailed int
	// Troubled counts the unhealthy objects, and Bare those of them that have no detail.
	Troubled, Bare int

	// EventsOnly counts the objects that are known only by their Events, and have a row.
	EventsOnly int

	// listable holds the IDs of the findings whose affected objects have rows.
	listable map[string]bool
	// size counts the bytes so far.
	size int
}

// A dataBlock holds the details of some rows, and lists them so that they can be found.
type dataBlock struct {
	Rows, Details template.JS
}

const (
	mostRows = 400_000
	// largeCluster is the number of objects past which healthy ones get no detail.
	largeCluster = 20_000
	// muchTrouble is the number past which unhealthy objects take room from the index.
	muchTrouble = 8000
	// blockBytes is about the size of a block before compression.
	blockBytes = 256 << 10
	// mostUnpackedBytes of details bound the time that they take.
	mostUnpackedBytes = 64 << 20
)

func readData(ctx context.Context, s Subject, inv *inventory, c *capacity) (*data, error) {
	d := &data{listable: map[string]bool{}}
	encoded, err := encode(newScope(s, inv.types))
	if err != nil {
		return nil, err
	}
	d.Scope = d.pack(encoded)
	listed, err := d.addIndex(s, inv, c)
	if err != nil {
		return nil, err
	}
	if len(inv.items) > largeCluster {
		listed = slices.DeleteFunc(listed, func(it *item) bool { return it.claim > nearby })
	}
	detailed, err := d.addDetails(ctx, newDetailer(s.Cluster, inv), listed)
	d.count(inv, listed[:detailed])
	return d, err
}

// addIndex lists as many items as fit, and returns them by claim.
func (d *data) addIndex(s Subject, inv *inventory, c *capacity) ([]*item, error) {
	chosen, _ := cut(inv.byClaim(), mostRows)
	budget := indexBudget
	if len(chosen) > muchTrouble && chosen[muchTrouble].claim <= repeated {
		budget /= 2
	}
	for {
		x := inv.newIndex(chosen, s.Cluster.Clock.Now)
		x.addLoads(inv, c)
		x.addFindings(inv, s.Report.Findings)
		encoded, err := encode(x)
		if err != nil {
			return nil, err
		}
		d.size = len(d.Scope)
		if d.Index = d.pack(encoded); d.size <= budget || len(chosen) == 0 {
			for _, f := range x.Findings {
				d.listable[f.ID] = len(f.Affected) > 0
			}
			return chosen, nil
		}
		chosen = chosen[:int(0.9*float64(len(chosen))*float64(budget)/float64(d.size))]
	}
}

// addDetails takes items in order until the budget is spent, and counts them.
func (d *data) addDetails(ctx context.Context, detailer *detailer, items []*item) (added int, _ error) {
	var rows []int
	var details [][]byte
	pending, unpacked := 0, 0
	for one, err := range detailer.each(ctx, items) {
		encoded, encodingErr := encode(one)
		if err = cmp.Or(err, encodingErr); err != nil {
			return 0, err
		}
		rows, details = append(rows, items[added+len(rows)].row), append(details, encoded)
		if pending += len(encoded); pending < blockBytes && added+len(rows) < len(items) {
			continue
		}
		list, err := encode(rows)
		if err != nil {
			return 0, err
		}
		block := dataBlock{d.pack(list), d.pack(slices.Concat([]byte("["), bytes.Join(details, []byte(",")), []byte("]")))}
		if unpacked += pending; d.size > dataBudget || unpacked > mostUnpackedBytes {
			break
		}
		d.Blocks, added = append(d.Blocks, block), added+len(rows)
		rows, details, pending = nil, nil, 0
	}
	return added, nil
}

func (d *data) count(inv *inventory, detailed []*item) {
	for _, it := range inv.items {
		if it.isEventsOnly() && it.row > 0 {
			d.EventsOnly++
		}
		if it.Presence != graph.Present {
			continue
		}
		if d.Objects++; it.row > 0 {
			d.Listed++
		}
		if it.troubled() {
			d.Troubled++
		}
	}
	d.Bare = d.Troubled
	for _, it := range detailed {
		if it.Presence == graph.Present {
			d.Detailed++
		}
		if it.troubled() {
			d.Bare--
		}
	}
}

// EventsOnlySearch is the search that finds the objects which EventsOnly counts.
func (*data) EventsOnlySearch() string { return eventsOnly }

// encode gives JSON that can't end the script element which holds it.
func encode[T any](v T) ([]byte, error) {
	encoded, err := json.Marshal(v, snapshot.Tolerant, json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	return term.SafeJSON(encoded), err
}

// pack leaves JSON as it is while the page is small, so that it can be searched
// before it is sent. After that it gives a JSON string of gzip in base64.
func (d *data) pack(encoded []byte) template.JS {
	if d.size+len(encoded) > plainBudget {
		var packed bytes.Buffer
		zip, _ := gzip.NewWriterLevel(&packed, 7) // The level is valid, and a Buffer doesn't fail.
		_, _ = zip.Write(encoded)
		_ = zip.Close()
		encoded = append(base64.StdEncoding.AppendEncode([]byte(`"`), packed.Bytes()), '"')
	}
	d.size += len(encoded)
	return template.JS(encoded)
}
