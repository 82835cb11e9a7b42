package anonymize

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// An addressMap permutes IP addresses so that two which share their first n
// bits still do, and so a range holds the same addresses as before. Each bit is
// flipped or not by a keyed digest of the bits before it, as in Crypto-PAn.
type addressMap struct {
	secret []byte
	// An address stays in its class, and none enters one from outside. Those
	// in fixed mean the same on every network, and are not changed at all.
	classes, fixed []netip.Prefix
	// known holds the addresses that were seen, and the leading numbers of each.
	known map[netip.Prefix]bool
	// versions look like addresses, and are none.
	versions map[string]bool
}

func newAddressMap(key Key) *addressMap {
	parse := func(list string) (ranges []netip.Prefix) {
		for text := range strings.FieldsSeq(list) {
			ranges = append(ranges, netip.MustParsePrefix(text))
		}
		return ranges
	}
	fixed := parse("0.0.0.0/8 127.0.0.0/8 169.254.0.0/16 224.0.0.0/3")
	classes := parse("10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 2000::/3 fc00::/7 fe80::/10")
	return &addressMap{
		secret: key.Digest("address", ""), classes: append(classes, fixed...), fixed: fixed,
		known: map[netip.Prefix]bool{}, versions: map[string]bool{},
	}
}

func (m *addressMap) standIn(address netip.Addr) netip.Addr {
	holds := func(p netip.Prefix) bool { return p.Contains(address) }
	if slices.ContainsFunc(m.fixed, holds) || address.Is6() && !slices.ContainsFunc(m.classes, holds) {
		return address
	}
	bits := address.AsSlice()
	input := slices.Concat(m.secret, make([]byte, 1+len(bits)))
	length, earlier := &input[len(m.secret)], input[len(m.secret)+1:]
	for i := range address.BitLen() {
		mask := byte(0x80) >> (i % 8)
		flip := sha256.Sum256(input)[0] & mask
		*length++
		earlier[i/8] |= bits[i/8] & mask
		if !m.decidesClass(address, i) {
			bits[i/8] ^= flip
		}
	}
	standIn, _ := netip.AddrFromSlice(bits)
	return standIn
}

// decidesClass reports whether an address's bits before the ith lead on to a class.
func (m *addressMap) decidesClass(address netip.Addr, i int) bool {
	return slices.ContainsFunc(m.classes, func(class netip.Prefix) bool {
		return i < class.Bits() && netip.PrefixFrom(address, i).Contains(class.Addr())
	})
}

// learn notes the addresses that a text spells beyond doubt.
func (m *addressMap) learn(text string) {
	scanWords(text, func(start int) int {
		r := m.read(text, start)
		if address := r.prefix.Addr(); r.prefix.IsSingleIP() && !m.known[r.prefix] {
			lengths := []int{16, 24, 32}
			if address.Is6() {
				lengths = []int{32, 48, 64, 128}
			}
			for _, bits := range lengths {
				m.known[netip.PrefixFrom(address, bits).Masked()] = true
			}
		}
		return r.end
	})
}

// edits gives each address and range in a text its stand-in.
func (m *addressMap) edits(text string) (edits []ascii.Edit) {
	scanWords(text, func(start int) int {
		r := m.read(text, start)
		address := r.prefix.Addr()
		if !address.IsValid() || m.versions[address.String()] {
			return r.end
		}
		standIn := m.standIn(address)
		if i, ok := skipSpelt(text, r.end, "/"); ok {
			length, err := strconv.Atoi(text[i:ascii.Digits.Skip(text, i)])
			if err == nil && netip.PrefixFrom(address, length).Masked().Addr() == address {
				standIn = netip.PrefixFrom(standIn, length).Masked().Addr()
			}
		}
		if standIn != address {
			edits = append(edits, ascii.Edit{Start: r.start, End: r.end, With: r.spell(standIn)})
		}
		return r.end
	})
	return edits
}

// A speltAddress is an address in a text, or as much of one as the text gives.
type speltAddress struct {
	prefix     netip.Prefix
	start, end int
	// joint is what stands between its numbers, and is empty if it is one number in hex.
	joint    string
	reversed bool
	// embedded marks an IPv4 address that is the last two groups of an IPv6 one.
	embedded bool
}

// spell writes another address in the same way.
func (r speltAddress) spell(address netip.Addr) string {
	var numbers []string
	switch bits := address.AsSlice(); {
	case r.joint == "":
		if r.reversed {
			slices.Reverse(bits)
		}
		return hex.EncodeToString(bits)
	case r.embedded, address.Is6() && !r.reversed && !r.prefix.IsSingleIP():
		for group := range slices.Chunk(bits[:r.prefix.Bits()/8], 2) {
			numbers = append(numbers, strconv.FormatUint(uint64(binary.BigEndian.Uint16(group)), 16))
		}
	case address.Is4():
		numbers = strings.Split(address.String(), ".")[:r.prefix.Bits()/8]
	case r.reversed:
		numbers = strings.Split(hex.EncodeToString(bits), "")[:r.prefix.Bits()/4]
	default:
		numbers = strings.Split(address.String(), ":")
	}
	if r.reversed {
		slices.Reverse(numbers)
	}
	return strings.Join(numbers, r.joint)
}

// read reads the address in the word at text[start]. Dots and colons make one
// of any numbers; other spellings count only for an address that is known. If
// there is none, it may still have an end: that of a run such as an OID.
func (m *addressMap) read(text string, start int) speltAddress {
	end := ascii.Alnums.Skip(text, start)
	if r := m.readHex(text[start:end], end); r.end > 0 {
		return r
	}
	var run numberRun
	if i, ok := skipEmbedding(text, start); ok {
		run.read(text, i)
		if r := run.embeddedIPv4(); r.end > 0 {
			return r
		}
	}
	if run.read(text, start); run.count > 0 {
		if r := m.readRun(&run); r.end > 0 {
			return r
		}
	}
	// Letters may run into the first number: ip10-0-1-5.
	if i := ascii.Digits.SkipBack(text, end); i > start && i < end {
		run.read(text, i)
		if r := run.ipv4(4, false); m.known[r.prefix] && text[start:i] != "v" {
			return r
		}
	}
	return speltAddress{}
}

// readHex reads a known address that is one number, in a word that ends at end.
// In /proc/net, one of IPv4 has its last byte first.
func (m *addressMap) readHex(word string, end int) speltAddress {
	if word = strings.TrimPrefix(word, "0x"); len(word) != 8 && len(word) != 32 {
		return speltAddress{}
	}
	bits, err := hex.DecodeString(word)
	if err != nil {
		return speltAddress{}
	}
	for _, reversed := range []bool{false, true} {
		if address, _ := netip.AddrFromSlice(bits); m.known[onlyAddress(address)] {
			return speltAddress{prefix: onlyAddress(address), start: end - len(word), end: end, reversed: reversed}
		}
		slices.Reverse(bits)
	}
	return speltAddress{}
}

// embeddings are the prefixes under which IPv6 carries an IPv4 address: mapped, and by NAT64.
var embeddings = []string{
	"0:0:0:0:0:ffff:", "0000:0000:0000:0000:0000:ffff:",
	"64:ff9b::", "64:ff9b:0:0:0:0:", "0064:ff9b:0000:0000:0000:0000:",
}

// skipEmbedding returns the end of such a prefix, if its first word is at text[start].
func skipEmbedding(text string, start int) (end int, ok bool) {
	if strings.HasSuffix(text[:start], "::") || ascii.HasSuffixFold(text[:start], "%3A%3A") {
		return skipSpelt(text, start, "ffff:")
	}
	if c := text[start]; c != '0' && c != '6' {
		return start, false
	}
	for _, prefix := range embeddings {
		if end, ok := skipSpelt(text, start, prefix); ok {
			return end, true
		}
	}
	return start, false
}

func onlyAddress(address netip.Addr) netip.Prefix { return netip.PrefixFrom(address, address.BitLen()) }

func (m *addressMap) readRun(run *numberRun) speltAddress {
	if run.separator == 0 {
		return speltAddress{}
	}
	if r := run.reverseLookup(); r.end > 0 {
		return r
	}
	if r := m.readIPv6(run); r.end > 0 {
		return r
	}
	return m.readIPv4(run)
}

func (m *addressMap) readIPv6(run *numberRun) speltAddress {
	const mostGroups = 8
	if len(run.numbers[0]) != len("fd00") {
		return speltAddress{}
	}
	// A port may follow.
	for n := min(run.count, mostGroups); n > 1; n-- {
		if r := run.ipv6(n); r.end > 0 && (run.separator == ':' && n >= run.count-1 || m.known[r.prefix]) {
			return r
		}
	}
	if r := run.groups(run.count, net.IPv6len); m.known[r.prefix] && run.endsInWildcard(run.count, ":") {
		return r
	}
	return speltAddress{}
}

func (m *addressMap) readIPv4(run *numberRun) speltAddress {
	n := run.decimals()
	if run.separator == ':' {
		return speltAddress{}
	}
	if n < 4 {
		if r := run.ipv4(n, false); n > 1 && m.known[r.prefix] && run.endsInWildcard(n, ".") {
			return r
		}
		return speltAddress{}
	}
	r := run.ipv4(4, false)
	// With one more number it is an address and a port, as tcpdump writes them.
	isDotted, isLong := run.separator == '.', n > 5
	isPadded := func(s string) bool { return len(s) > 1 && s[0] == '0' }
	isPlain := r.end > 0 && !slices.ContainsFunc(run.numbers[:4], isPadded)
	switch {
	case m.known[r.prefix], isPlain && (isDotted && !isLong || ascii.HasSuffix(run.text[:run.start], "ip-", "ec2-")):
		return r
	case isDotted && isLong:
		return speltAddress{end: run.ends[n-1]}
	}
	if r = run.ipv4(4, true); m.known[r.prefix] {
		return r
	}
	return speltAddress{}
}

// A numberRun is a run of short numbers, in decimal or hex, with one kind of
// separator between them. One may be empty, as in fd00::5.
type numberRun struct {
	text      string
	start     int
	count     int
	numbers   [32]string
	ends      [32]int
	separator byte
	joint     string // the separator as it is spelt
}

func (r *numberRun) read(text string, start int) {
	r.text, r.start, r.count, r.separator = text, start, 0, 0
	for i := start; r.count < len(r.numbers); {
		rest := ascii.Window(text, i, len("ffff")+1)
		number := rest[:ascii.Alnums.Skip(rest, 0)]
		c, next := speltChar(text, i+len(number))
		end := i + len(number)
		if number == "" {
			end = next
		}
		if len(number) > len("ffff") || !hexChars.All(number) {
			return
		}
		if number == "" && (r.count == 0 || c != r.separator || r.numbers[r.count-1] == "") {
			return
		}
		r.numbers[r.count], r.ends[r.count] = number, end
		r.count++
		if r.separator == 0 && (jointChars[c] || c == ':') {
			r.separator, r.joint = c, text[end:next]
		}
		if c != r.separator || c == 0 {
			return
		}
		i = next
	}
}

// decimals counts the decimal numbers with which the run starts.
func (r *numberRun) decimals() (n int) {
	for n < r.count && r.numbers[n] != "" && ascii.Digits.All(r.numbers[n]) {
		n++
	}
	return n
}

// ipv4 reads the first n numbers as the leading octets of an address.
func (r *numberRun) ipv4(n int, reversed bool) speltAddress {
	var octets [4]byte
	if n == 0 || n > min(r.decimals(), len(octets)) {
		return speltAddress{}
	}
	for i, number := range r.numbers[:n] {
		octet, _ := strconv.Atoi(number) // It is a short run of digits.
		if octet > 255 {
			return speltAddress{}
		}
		octets[i] = byte(octet)
	}
	if reversed {
		slices.Reverse(octets[:n])
	}
	prefix := netip.PrefixFrom(netip.AddrFrom4(octets), 8*n)
	return speltAddress{prefix: prefix, start: r.start, end: r.ends[n-1], joint: r.joint, reversed: reversed}
}

// ipv6 reads the first n numbers as an address.
func (r *numberRun) ipv6(n int) speltAddress {
	if n < 8 && !slices.Contains(r.numbers[:n], "") || ascii.Alnums[ascii.At(r.text, r.ends[n-1])] {
		return speltAddress{}
	}
	plain := strings.Join(r.numbers[:n], ":")
	if r.numbers[n-1] == "" {
		plain += ":"
	}
	address, err := netip.ParseAddr(plain)
	if err != nil {
		return speltAddress{}
	}
	return speltAddress{prefix: onlyAddress(address), start: r.start, end: r.ends[n-1], joint: r.joint}
}

// groups reads the first n numbers as the leading groups of an address of so many bytes.
func (r *numberRun) groups(n, size int) speltAddress {
	if n > r.count || 2*n > size {
		return speltAddress{}
	}
	bits := make([]byte, size)
	for i, number := range r.numbers[:n] {
		group, err := strconv.ParseUint(number, 16, 16)
		if err != nil {
			return speltAddress{}
		}
		binary.BigEndian.PutUint16(bits[2*i:], uint16(group))
	}
	address, _ := netip.AddrFromSlice(bits)
	return speltAddress{prefix: netip.PrefixFrom(address, 16*n), start: r.start, end: r.ends[n-1], joint: r.joint}
}

// embeddedIPv4 reads the end of an IPv6 address: ac16:90e, or 172.22.9.14.
func (r *numberRun) embeddedIPv4() speltAddress {
	if r.separator != ':' {
		return r.ipv4(4, false)
	}
	address := r.groups(2, net.IPv4len)
	address.embedded = true
	return address
}

// reverseLookup reads a name or a zone under in-addr.arpa or ip6.arpa.
func (r *numberRun) reverseLookup() speltAddress {
	end := r.ends[r.count-1]
	c, next := speltChar(r.text, end)
	if c != r.separator {
		return speltAddress{}
	}
	if _, ok := skipSpelt(r.text, next, "in-addr"); ok {
		return r.ipv4(r.count, true)
	}
	if _, ok := skipSpelt(r.text, next, "ip6"); !ok {
		return speltAddress{}
	}
	nibbles := []byte(strings.Join(r.numbers[:r.count], ""))
	if len(nibbles) != r.count {
		return speltAddress{}
	}
	slices.Reverse(nibbles)
	var bits [16]byte
	if _, err := hex.Decode(bits[:], append(nibbles, strings.Repeat("0", r.count%2)...)); err != nil {
		return speltAddress{}
	}
	prefix := netip.PrefixFrom(netip.AddrFrom16(bits), 4*r.count)
	return speltAddress{prefix: prefix, start: r.start, end: end, joint: r.joint, reversed: true}
}

// endsInWildcard reports whether a pattern stands for the numbers after the
// first n: 10.1.*, 10\.1\.\d+, 10.1.2.x.
func (r *numberRun) endsInWildcard(n int, separator string) bool {
	i, ok := skipSpelt(r.text, r.ends[n-1], separator)
	next := ascii.At(r.text, i)
	isX := lowerChar(next) == 'x' && !ascii.Alnums[ascii.At(r.text, i+1)]
	return ok && (strings.IndexByte(`*[(\.%{$`, next) >= 0 || isX)
}
