package world

import "sort"

// Buffering is a number range object's TNRO-BUFFER.
type Buffering string

// The ways in which numbers are handed out.
const (
	// Unbuffered moves the level in NRIV with each number.
	Unbuffered Buffering = ""
	// MainMemory gives each application server a block of numbers, which no table shows.
	MainMemory Buffering = "X"
	// Parallel is like MainMemory, but the open blocks are in NRIVSHADOW.
	Parallel Buffering = "S"
)

const (
	accountingObject = "RF_BELEG"
	purchasingObject = "EINKBELEG"
	changeObject     = "AENDBELEG"
)

var defaultBuffering = map[string]Buffering{
	accountingObject: Unbuffered,
	purchasingObject: MainMemory,
	changeObject:     Parallel,
}

const (
	blockSize = 10
	// uptime is how long a server runs before it restarts and loses its blocks.
	uptime = 21 * wholeDay
)

// interval hands out the numbers of one NRIV row and remembers what became of them.
type interval struct {
	buffering Buffering
	// first is the interval's lowest number, and base how many were used before the start.
	first, base int
	// slots has an entry for each later number that the level covers.
	slots []slot
	// blocks lists, for each server, the slots at which its blocks begin.
	blocks [serverCount][]int
	next   [serverCount]int
}

type slot struct {
	covered, drawn, committed int64
	// posted and serial are set if the number went to an accounting document.
	posted day
	serial int
}

// draw gives the event a number, and returns its slot.
func (v *interval) draw(e event) int {
	i := len(v.slots)
	if v.buffering == Unbuffered {
		v.cover(1, e.entered)
	} else {
		if begin, ok := v.openBlock(e.server, e.entered); !ok || v.next[e.server] == begin+blockSize {
			v.blocks[e.server], v.next[e.server] = append(v.blocks[e.server], i), i
			v.cover(blockSize, e.entered)
		}
		i = v.next[e.server]
		v.next[e.server]++
	}
	v.slots[i].drawn, v.slots[i].committed = e.entered, e.committed
	return i
}

func (v *interval) cover(n int, at int64) {
	for range n {
		v.slots = append(v.slots, slot{covered: at, drawn: never, committed: never})
	}
}

// openBlock returns the first slot of the block that a server holds at the given time.
func (v *interval) openBlock(server int, at int64) (int, bool) {
	blocks := v.blocks[server]
	n := sort.Search(len(blocks), func(i int) bool { return v.slots[blocks[i]].covered > at })
	if n == 0 {
		return 0, false
	}
	stagger := int64(server) * uptime / serverCount
	return blocks[n-1], (v.slots[blocks[n-1]].covered+stagger)/uptime == (at+stagger)/uptime
}

func (v *interval) number(slot int) int { return v.first + v.base + slot }

// level returns NRLEVEL at the given time: the last number given out, or zero.
func (v *interval) level(at int64) int {
	n := sort.Search(len(v.slots), func(i int) bool { return v.slots[i].covered > at })
	if v.base+n == 0 {
		return 0
	}
	return v.number(n - 1)
}

// lastDrawn returns the last number that was drawn from a block by the given time.
func (v *interval) lastDrawn(begin int, at int64) int {
	n := sort.Search(blockSize, func(i int) bool { return v.slots[begin+i].drawn > at })
	return v.number(begin + n - 1)
}
