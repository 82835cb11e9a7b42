package anonymize

import (
	"cmp"
	"encoding/base32"
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// The limits of DNS.
const (
	longestLabel = 63
	longestHost  = 253
)

// A hostMap gives host names their stand-ins label by label, so that a wildcard
// still covers the same hosts, and a node's short name is still the start of
// its long one.
type hostMap struct {
	key Key
	// nodes holds nodes' short names, which leave the rest of a label as it is:
	// etcd-worker-1.acme.com.
	nodes phraseBook
	// hosts holds domains, and the names of several labels.
	hosts phraseBook
	// labels holds those that mean a host or its owner wherever they stand.
	labels phraseBook
	// inPlace holds the hosts that are called as something else is. They are
	// replaced only where a host belongs.
	inPlace map[string]bool
	// resources holds RESOURCE.GROUP and VERSION.GROUP, of which only the group changes.
	resources map[string]bool
}

// edits adds the stand-ins for the hosts in a field's text to those for its addresses.
func (m *hostMap) edits(field, text string, addresses []ascii.Edit) []ascii.Edit {
	r := hostRewrite{hostMap: m, speltName: speltName{text: text}, edits: addresses}
	placed := m.placedIn(field, text)
	scanWords(text, func(start int) int {
		end := r.read(r.withEscapedLetter(start))
		for i, w := range r.words {
			for len(addresses) > 0 && addresses[0].End <= w.start {
				addresses = addresses[1:]
			}
			r.words[i].replaced = len(addresses) > 0 && addresses[0].Start < w.end
		}
		r.replaceEach(m.nodes)
		r.replaceHosts()
		if placed[start] {
			r.replaceDotted(0, len(r.words))
		}
		r.replaceEach(m.labels)
		return end
	})
	slices.SortFunc(r.edits, func(a, b ascii.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return r.edits
}

// placedIn finds where those hosts start that are replaced only in place.
func (m *hostMap) placedIn(field, text string) (starts map[int]bool) {
	if len(m.inPlace) == 0 {
		return nil
	}
	findHosts(field, text, func(host *speltName, _ hostEvidence) {
		if m.inPlace[host.String()] {
			if starts == nil {
				starts = map[int]bool{}
			}
			starts[host.words[0].start] = true
		}
	})
	return starts
}

// A hostRewrite works through the names of one text.
type hostRewrite struct {
	*hostMap
	speltName
	edits []ascii.Edit
}

// withEscapedLetter moves a name's start back over what only looked like an
// escape: \\nas1\share.
func (r *hostRewrite) withEscapedLetter(start int) int {
	if ascii.At(r.text, start-2) != '\\' || !ascii.Letters[r.text[start-1]] {
		return start
	}
	r.read(start - 1)
	for _, book := range []phraseBook{r.nodes, r.hosts, r.labels} {
		if p, _ := book.longest(&r.speltName, 0); p != nil {
			return start - 1
		}
	}
	return start
}

// replaceEach replaces the phrases of one label.
func (r *hostRewrite) replaceEach(book phraseBook) {
	for i := 0; i < len(r.words) && len(book) > 0; i++ {
		if p, to := book.longest(&r.speltName, i); p != nil {
			r.replaceLabel(i, to)
			i = to - 1
		}
	}
}

// replaceHosts replaces the phrases of several labels. More may follow one, as
// in the name of an Event or of a Secret: shop.acme.com-tls.
func (r *hostRewrite) replaceHosts() {
	for i, floor := 0, 0; i < len(r.words)-1; i++ {
		p, to := r.hosts.longest(&r.speltName, i)
		switch {
		case p == nil:
			continue
		case p.reversed || !p.isDotted(&r.speltName, to):
			r.replacePhrase(p, i)
		case len(p.labels) == 2 && r.words[i].joint == '-': // wildcard-acme.com
			r.replaceDotted(i, to)
		default:
			r.replaceDotted(floor, to)
		}
		// The last word may start a reversed name: acme.com.acme.
		i, floor = to-2, to
	}
}

// replacePhrase replaces a name whose labels the text does not tell apart.
func (r *hostRewrite) replacePhrase(p *phrase, from int) {
	topLevel := len(p.labels) - 1
	if p.reversed {
		topLevel = 0
	}
	for i, count := range p.labels {
		if to := from + count; i != topLevel || !isTopLevel(r.plain(from, to)) {
			r.replaceHostLabel(from, to)
		}
		from += count
	}
}

// replaceDotted replaces the labels before words[end], back to floor or to the
// start of the host's name. Those that were never seen are a host's too.
func (r *hostRewrite) replaceDotted(floor, end int) {
	for to := end; to > floor; {
		from := r.labelStart(floor, to)
		label, isDotted := r.plain(from, to), r.words[from].joint == '.'
		if to < end && r.words[end-1].end-r.words[from].start <= longestHost && r.endsHost(label, from, end) {
			return
		}
		if to < end || !isDotted || !isTopLevel(label) {
			r.replaceHostLabel(from, to)
		}
		if !isDotted {
			return
		}
		to = from
	}
}

// endsHost reports whether a label is Kubernetes' own, and so are those before
// it: web.shop.svc.acme.com, requests.acme.com/gpu, widgets.acme.com.
func (r *hostRewrite) endsHost(label string, from, end int) bool {
	isQuota := (label == "requests" || label == "limits") && ascii.At(r.text, r.words[end-1].end) == '/'
	return label == "svc" || isQuota || r.resources[r.plain(from, end)]
}

// replaceHostLabel spares what comes before a node's name or an address.
func (r *hostRewrite) replaceHostLabel(from, to int) {
	if !r.words[to-1].replaced {
		r.replaceLabel(from, to)
	}
}

// replaceLabel replaces those of words[from:to] that have no stand-in yet.
func (r *hostRewrite) replaceLabel(from, to int) {
	for from < to {
		end := from
		for end < to && !r.words[end].replaced {
			r.words[end].replaced = true
			end++
		}
		if end > from {
			with := r.respell(standInLabel(r.key, r.plain(from, end)), from, end)
			r.edits = append(r.edits, ascii.Edit{Start: r.words[from].start, End: r.words[end-1].end, With: with})
		}
		from = end + 1
	}
}

// standInLabel returns the stand-in for one label of a host name. It is about as long,
// since names have limits, and ends in the same small number, if any.
func standInLabel(k Key, label string) string {
	const shortest, longest, mostDigits = 6, 9, 3
	stem := strings.ToLower(label)
	var number string
	if i := ascii.Digits.SkipBack(stem, len(stem)); i > 0 && i < len(stem) && len(stem)-i <= mostDigits {
		i = len(strings.TrimSuffix(stem[:i], "-"))
		stem, number = stem[:i], stem[i:]
	}
	if stem == "" {
		return label
	}
	digest := strings.ToLower(base32.StdEncoding.EncodeToString(k.Digest("host", stem)))
	return "x" + digest[:min(max(len(stem)-1, shortest), longest)] + number
}
