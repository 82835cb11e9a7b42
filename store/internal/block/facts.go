package block

import "cmt/store/internal/wire"

// factsVersion must change whenever this encoding or the results of pod.Facts
// do. That needs no migration, since facts follow from the bodies.
const factsVersion = 4

// Facts are a [cmt/snapshot.PodFacts], with the parts that replicas share as JSON.
type Facts struct {
	// Namespace is here too, so that sums need no entries.
	Namespace       string
	Node, Phase, IP string
	LastRestart     Time
	State, Demand   string
}

// EncodeFacts gives the facts of a block's pods as they are sealed.
func EncodeFacts(facts []Facts) []byte {
	var w wire.Writer
	w.Int(factsVersion)
	w.Count(len(facts))
	var last Facts
	for _, f := range facts {
		w.Repeated(f.Namespace, last.Namespace)
		w.Text(f.Node)
		w.Repeated(f.Phase, last.Phase)
		w.Text(f.IP)
		w.Int(int64(f.LastRestart))
		w.Repeated(f.State, last.State)
		w.Repeated(f.Demand, last.Demand)
		last = f
	}
	return w
}

// FactsAreCurrent reports whether this version of cmt encoded data.
func FactsAreCurrent(data string) bool { return wire.NewReader(data).Int() == factsVersion }

// AllFacts holds the facts of each line.
type AllFacts [MaxObjects]Facts

// Decode reads current facts, which must have the wanted lines.
func (all *AllFacts) Decode(data string, wanted Lines) error {
	r := wire.NewReader(data)
	if r.Int() != factsVersion {
		r.Fail()
	}
	last := new(Facts)
	for line := range countLines(r, wanted) {
		f := &all[line]
		f.Namespace = r.Repeated(last.Namespace)
		f.Node = r.Text()
		f.Phase = r.Repeated(last.Phase)
		f.IP = r.Text()
		f.LastRestart = Time(r.Int())
		f.State = r.Repeated(last.State)
		f.Demand = r.Repeated(last.Demand)
		last = f
	}
	return r.End()
}
