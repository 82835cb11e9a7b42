package page

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
)

const (
	// fewNodes get a tile each, with name and figures. More get a cell.
	fewNodes = 24
	// Cells come in square blocks, which can be counted, and wrap to any width.
	blockSide = 10
	cellSize  = 12
)

// A nodeMap shows the nodes by zone, those in trouble first.
type nodeMap struct {
	Zones   []zone
	Legend  []tally
	Total   int
	LeftOut int
}

type zone struct {
	// Name is empty for nodes that have none.
	Name     string
	Cells    []cell
	Troubled int
}

// A cell is one node.
type cell struct {
	*item
	*load
	// X and Y are its place in its block.
	X, Y int
}

func newNodeMap(inv *inventory, c *capacity, room room) nodeMap {
	loads := map[string]*load{}
	for _, l := range c.nodes {
		loads[l.Object.Name] = l
	}
	var cells []cell
	counts := map[health.Status]int{}
	for _, it := range inv.items {
		if it.Presence == graph.Present && it.GroupKind() == snapshot.NodeKind && loads[it.Name] != nil {
			cells = append(cells, cell{item: it, load: loads[it.Name]})
			counts[it.Health]++
		}
	}
	statuses := health.Statuses()
	slices.SortStableFunc(cells, func(a, b cell) int {
		return cmp.Or(slices.Index(statuses, a.Health)-slices.Index(statuses, b.Health), cmp.Compare(b.Shade(), a.Shade()))
	})
	m := nodeMap{Total: len(cells)}
	for _, status := range statuses {
		if counts[status] > 0 {
			m.Legend = append(m.Legend, tally{string(status), counts[status]})
		}
	}
	cells, m.LeftOut = cut(cells, room.cells())
	m.Zones = byZone(cells)
	return m
}

// byZone keeps the nodes together if they are few, or zones would be many.
func byZone(cells []cell) []zone {
	const mostZones = 12
	grouped := map[string][]cell{}
	for _, c := range cells {
		name := c.Labels.Get(corev1.LabelTopologyZone)
		grouped[name] = append(grouped[name], c)
	}
	if len(cells) <= fewNodes || len(grouped) > mostZones {
		grouped = map[string][]cell{"": cells}
	}
	var zones []zone
	for _, name := range slices.Sorted(maps.Keys(grouped)) {
		z := zone{Name: name, Cells: grouped[name]}
		for i := range z.Cells {
			c := &z.Cells[i]
			c.X, c.Y = i%blockSide*cellSize, i/blockSide%blockSide*cellSize
			if c.troubled() {
				z.Troubled++
			}
		}
		zones = append(zones, z)
	}
	return zones
}

// Tiled says that there are few enough nodes to name each.
func (m nodeMap) Tiled() bool { return m.Total <= fewNodes }

// Dense says that the cells have to be small.
func (m nodeMap) Dense() bool { return m.Total > 600 }

// A block is up to a hundred cells.
type block struct {
	Cells         []cell
	Width, Height int
}

// Blocks divides the zone's cells.
func (z zone) Blocks() (blocks []block) {
	for cells := range slices.Chunk(z.Cells, blockSide*blockSide) {
		blocks = append(blocks, block{cells, blockSide * cellSize, cells[len(cells)-1].Y + cellSize})
	}
	return blocks
}

// Shade is how full the node is, in quarters from 0 to 3.
func (c cell) Shade() int { return int(min(c.fullness()*4, 3)) }
