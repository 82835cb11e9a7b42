// Package spelling finds the name that was most likely meant.
package spelling

// Nearest returns the candidate that is a slip of the hand away from word, or
// "" if none is that near. The first of equally near ones wins.
func Nearest(word string, candidates []string) string {
	best, bestDistance := "", 1+min(2, len(word)/3)
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if d := Distance(word, candidate); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func Distance(a, b string) int {
	// Only the last three rows of the table are needed.
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, last, row := cells[:width], cells[width:2*width], cells[2*width:]
	for i := range len(a) + 1 {
		older, last, row = last, row, older
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(last[j], row[j-1], older[j-2])
			default:
				row[j] = 1 + min(last[j], row[j-1], last[j-1])
			}
		}
	}
	return row[len(b)]
}
