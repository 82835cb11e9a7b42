package redact

import (
	"crypto/sha256"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// An addressMap permutes IP addresses so that two which share their first n
// bits still do, and so a range holds the same addresses as before. Each bit is
// flipped or not by a keyed digest of the bits before it, as in Crypto-PAn.
type addressMap struct {
	secret []byte
	// An address stays in its class, and none enters one from outside. Those
	// in fixed mean the same on every network, and are not changed at all.
	classes, fixed []netip.Prefix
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
	return &addressMap{secret: key.digest("address", ""), classes: append(classes, fixed...), fixed: fixed}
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

// replace gives each address and range in a text its stand-in, but for those
// that are known to be version numbers.
func (m *addressMap) replace(text string, versions map[string]bool) string {
	return replaceWords(text, func(start int) (int, string) {
		address, end := addressAt(text, start)
		if !address.IsValid() || versions[text[start:end]] {
			return end, text[start:end]
		}
		if hasPrefixFold(text[end:], ".in-addr.arpa") {
			return end, reversed(m.standIn(reversed(address))).String()
		}
		standIn := m.standIn(address)
		if byteAt(text, end) == '/' {
			length, err := strconv.Atoi(text[end+1 : digits.skip(text, end+1)])
			if err == nil && netip.PrefixFrom(address, length).Masked().Addr() == address {
				standIn = netip.PrefixFrom(standIn, length).Masked().Addr()
			}
		}
		if standIn == address {
			return end, text[start:end]
		}
		return end, standIn.String()
	})
}

func reversed(address netip.Addr) netip.Addr {
	octets := address.AsSlice()
	slices.Reverse(octets)
	address, _ = netip.AddrFromSlice(octets)
	return address
}

var (
	hexChars  = charsOf(digitChars + "abcdefABCDEF")
	ipv6Chars = charsOf(digitChars + "abcdefABCDEF:")
	ipv4Chars = charsOf(digitChars + ".")
)

// addressAt reads the address at text[start]. If there is none, end is start,
// or the end of a longer run of numbers such as an OID.
func addressAt(text string, start int) (address netip.Addr, end int) {
	const longest = len("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff:65535")
	rest := window(text, start, longest+1)
	if hexChars.skip(rest, 0) == len("fd00") && byteAt(rest, len("fd00")) == ':' {
		run := rest[:ipv6Chars.skip(rest, 0)]
		// A port or a colon may follow.
		for _, candidate := range []string{run, run[:strings.LastIndexByte(run, ':')]} {
			if address, err := netip.ParseAddr(candidate); err == nil && !alnums[byteAt(rest, len(candidate))] {
				return address, start + len(candidate)
			}
		}
	}
	address, end = ipv4At(text, start, '.')
	if numbers := text[start:ipv4Chars.skip(text, start)]; strings.Count(strings.TrimRight(numbers, "."), ".") > len("....") {
		// With one more number it is an address and a port, as tcpdump writes them.
		return netip.Addr{}, start + len(numbers)
	}
	return address, end
}

// ipv4At reads four octets with a separator between them.
func ipv4At(text string, start int, separator byte) (address netip.Addr, end int) {
	var octets [4]byte
	end = start - 1
	for i := range octets {
		from := end + 1
		if end = digits.skip(text, from); end == from || end-from > 1 && text[from] == '0' {
			return netip.Addr{}, start
		}
		octet, err := strconv.ParseUint(text[from:end], 10, 8)
		if next := byteAt(text, end); err != nil || alnums[next] || i < len(octets)-1 && next != separator {
			return netip.Addr{}, start
		}
		octets[i] = byte(octet)
	}
	return netip.AddrFrom4(octets), end
}

// dashed spells an address as host names do: 10-0-1-5, fd00--5.
func dashed(address netip.Addr) string {
	return strings.ReplaceAll(strings.ReplaceAll(address.String(), ".", "-"), ":", "-")
}
