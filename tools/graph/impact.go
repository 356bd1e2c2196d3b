package graph

import "math/bits"

const wordBits = 64

// countImpact sets every file's Impact. A search from each file would take files × imports steps.
// So each cycle is merged into one group, and 64 files at a time are carried down the imports as bits of a word.
func countImpact(files []File) {
	index := make(map[string]int, len(files))
	for at, file := range files {
		index[file.Path] = at
	}
	imports := make([][]int, len(files))
	for at, file := range files {
		for _, target := range file.Imports {
			imports[at] = append(imports[at], index[target])
		}
	}
	groupOf, groups := mergeCycles(imports)
	below := make([][]int, groups)
	for at, targets := range imports {
		for _, target := range targets {
			below[groupOf[at]] = append(below[groupOf[at]], groupOf[target])
		}
	}
	reachedBy, words := make([]int, groups), make([]uint64, groups)
	for first := 0; first < len(files); first += wordBits {
		clear(words)
		for at := first; at < min(first+wordBits, len(files)); at++ {
			words[groupOf[at]] |= 1 << (at - first)
		}
		for group := groups - 1; group >= 0; group-- {
			reachedBy[group] += bits.OnesCount64(words[group])
			for _, target := range below[group] {
				words[target] |= words[group]
			}
		}
	}
	for at := range files {
		files[at].Impact = reachedBy[groupOf[at]] - 1 // but for the file itself
	}
}

// mergeCycles is Tarjan's algorithm. A group's number is above those of the groups that it imports.
func mergeCycles(imports [][]int) (groupOf []int, groups int) {
	groupOf = make([]int, len(imports))
	order, grouped := make([]int, len(imports)), make([]bool, len(imports))
	var open []int
	var visited int
	var visit func(at int) (earliest int)
	visit = func(at int) int {
		visited++
		order[at] = visited
		earliest, depth := visited, len(open)
		open = append(open, at)
		for _, target := range imports[at] {
			if order[target] == 0 {
				earliest = min(earliest, visit(target))
			} else if !grouped[target] {
				earliest = min(earliest, order[target])
			}
		}
		if earliest == order[at] {
			for _, member := range open[depth:] {
				groupOf[member], grouped[member] = groups, true
			}
			open = open[:depth]
			groups++
		}
		return earliest
	}
	for at := range imports {
		if order[at] == 0 {
			visit(at)
		}
	}
	return groupOf, groups
}
